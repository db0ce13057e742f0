import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import proguard.classfile.*;
import proguard.classfile.attribute.CodeAttribute;
import proguard.classfile.attribute.visitor.AllAttributeVisitor;
import proguard.classfile.attribute.visitor.MultiAttributeVisitor;
import proguard.classfile.attribute.visitor.AttributeNameFilter;
import proguard.classfile.instruction.Instruction;
import proguard.classfile.instruction.visitor.AllInstructionVisitor;
import proguard.classfile.instruction.visitor.InstructionVisitor;
import proguard.classfile.io.LibraryClassReader;
import proguard.classfile.io.ProgramClassReader;
import proguard.classfile.util.*;
import proguard.classfile.visitor.*;
import proguard.evaluation.BasicInvocationUnit;
import proguard.evaluation.value.BasicValueFactory;
import proguard.optimize.KeepMarker;
import proguard.optimize.OptimizationInfoMemberFilter;
import proguard.optimize.evaluation.*;
import proguard.optimize.info.*;

/**
 * Runs only the escape passes of ProGuard's optimiser, in an open world, and counts the allocations that stay local.
 * ProGuard never reads the bodies of library methods. Usage: {@code ProGuardEscapes INPUT JAVA_BASE}.
 */
public final class ProGuardEscapes {
    private static final AtomicInteger SITES = new AtomicInteger();
    private static final AtomicInteger LOCAL = new AtomicInteger();

    private ProGuardEscapes() {}

    public static void main(String[] args) throws IOException {
        ClassPool input = load(args[0], stream -> read(new ProgramClass(), new ProgramClassReader(stream)));
        ClassPool jdk = args[0].equals(args[1]) ? new ClassPool()
                : load(args[1], stream -> read(new LibraryClass(), new LibraryClassReader(stream, false, true)));
        for (ClassVisitor pass : List.of(new ClassSuperHierarchyInitializer(input, jdk, null, null),
                new ClassSubHierarchyInitializer(), new ClassReferenceInitializer(input, jdk, null, null, null, null),
                new BottomClassFilter(new MethodLinker()))) {
            List.of(input, jdk).forEach(pool -> pool.classesAccept(pass));
        }
        markUnknownCode(input, jdk);
        summarize(input);
        input.accept(new ParallelAllClassVisitor(ProGuardEscapes::judge));
        System.out.println(LOCAL + " of " + SITES + " allocations stay local");
    }

    private static Clazz read(Clazz empty, ClassVisitor reader) {
        empty.accept(reader);
        return empty;
    }

    private static ClassPool load(String path, Function<DataInputStream, Clazz> parse) throws IOException {
        ClassPool pool = new ClassPool();
        Archive.mapClasses(path, bytes -> parse.apply(new DataInputStream(new ByteArrayInputStream(bytes))))
                .forEach(pool::addClass);
        return pool;
    }

    /** To ProGuard, a kept method is one whose code may be anything. */
    private static void markUnknownCode(ClassPool input, ClassPool jdk) {
        KeepMarker keep = new KeepMarker();
        jdk.classesAccept(keep);
        jdk.classesAccept(new AllMemberVisitor(keep));
        MemberVisitor overridable = new MemberAccessFilter(ClassConstants.ACC_PUBLIC | ClassConstants.ACC_PROTECTED,
                ClassConstants.ACC_STATIC | ClassConstants.ACC_FINAL, new InitializerMethodFilter(null, keep));
        input.classesAccept(new ClassAccessFilter(ClassConstants.ACC_PUBLIC, ClassConstants.ACC_FINAL,
                new AllMethodVisitor(overridable)));
        input.classesAccept(new MultiClassVisitor(new ProgramClassOptimizationInfoSetter(),
                new AllMemberVisitor(new ProgramMemberOptimizationInfoSetter())));
        // Without this, every object would escape into the constructor of Object.
        List.of(input, jdk).forEach(pool -> pool.classAccept("java/lang/Object",
                new NamedMethodVisitor("<init>", null, new NoEscapingParametersMethodMarker())));
    }

    /** Repeats until no method's parameters change. */
    private static void summarize(ClassPool input) {
        MutableBoolean again = new MutableBoolean();
        input.classesAccept(new AllMethodVisitor(new OptimizationInfoMemberFilter(new ParameterEscapeMarker(again))));
        input.accept(new RepeatedClassPoolVisitor(again, new ParallelAllClassVisitor(() -> {
            PartialEvaluator tracer = newTracer();
            ParameterEscapeMarker marker = new ParameterEscapeMarker(again, tracer, true);
            return new AllMethodVisitor(new OptimizationInfoMemberFilter(new AllAttributeVisitor(
                    new MultiAttributeVisitor(marker, new AllInstructionVisitor(tracer.tracedInstructionFilter(marker))))));
        })));
    }

    private static PartialEvaluator newTracer() {
        ReferenceTracingValueFactory factory = new ReferenceTracingValueFactory(new BasicValueFactory());
        return new PartialEvaluator(factory, new ParameterTracingInvocationUnit(new BasicInvocationUnit(factory)), false,
                factory);
    }

    private static ClassVisitor judge() {
        return new AllMethodVisitor(new AllAttributeVisitor(
                new AttributeNameFilter(ClassConstants.ATTR_Code, new AllInstructionVisitor(new AllocationJudge()))));
    }

    /** Evaluates a method only when it meets an allocation in it. */
    private static final class AllocationJudge extends SimplifiedVisitor implements InstructionVisitor {
        private final ReferenceEscapeChecker escapes = new ReferenceEscapeChecker(newTracer(), true);
        private CodeAttribute evaluated;

        @Override
        public void visitAnyInstruction(Clazz owner, Method method, CodeAttribute code, int offset, Instruction instruction) {
            if (!instruction.getName().contains("new")) {
                return;
            }
            if (evaluated != code) {
                evaluated = code;
                escapes.visitCodeAttribute(owner, method, code);
            }
            SITES.incrementAndGet();
            if (!escapes.isInstanceEscaping(offset) && !escapes.isInstanceReturned(offset)) {
                LOCAL.incrementAndGet();
            }
        }
    }
}
