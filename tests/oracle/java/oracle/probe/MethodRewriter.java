package oracle.probe;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Plants the probes in one method: at its entry, at each site and lock, and on every way out. */
final class MethodRewriter extends MethodNode {
    private static final String INVOCATION = Type.getDescriptor(Invocation.class);
    private static final String OBJECT_AT_SITE = "(Ljava/lang/Object;" + INVOCATION + "I)V";
    private static final int PROBE_STACK = 4;
    private static final Set<String> BOXES = Set.of("java/lang/Integer", "java/lang/Long", "java/lang/Short",
            "java/lang/Character", "java/lang/Float", "java/lang/Double");

    private final String owner;
    private final boolean traced;
    private final MethodVisitor out;
    private final Map<LabelNode, Integer> offsets = new HashMap<>();
    private int invocationSlot;
    private int outcomeSlot;
    private int firstScratchSlot;
    private boolean hasSites;

    MethodRewriter(String owner, int access, String name, String descriptor, boolean traced, MethodVisitor out) {
        super(ASM9, access, name, descriptor, null, null);
        this.owner = owner;
        this.traced = traced;
        this.out = out;
    }

    @Override
    protected LabelNode getLabelNode(Label label) {
        LabelNode node = super.getLabelNode(label);
        offsets.put(node, ((Instrumenter.Offset) label).bci);
        return node;
    }

    @Override
    public void visitEnd() {
        if (!offsets.isEmpty()) {
            rewrite();
        }
        accept(out);
    }

    private void rewrite() {
        AbstractInsnNode[] code = instructions.toArray();
        Frame<BasicValue>[] frames;
        try {
            frames = new Analyzer<>(new BasicInterpreter()).analyze(owner, this);
        } catch (AnalyzerException cause) {
            throw new IllegalArgumentException(owner + "." + name + desc, cause);
        }
        invocationSlot = maxLocals;
        outcomeSlot = invocationSlot + 1;
        firstScratchSlot = outcomeSlot + 2;
        maxLocals = firstScratchSlot;
        int bci = 0;
        for (AbstractInsnNode instruction : code) {
            bci = offsets.getOrDefault(instruction, bci);
            if (traced) {
                trace(instruction, bci);
            }
            probe(instruction, bci);
        }
        if (hasSites) {
            wrap(code, frames);
            maxStack += PROBE_STACK;
        }
    }

    private void probe(AbstractInsnNode instruction, int bci) {
        switch (instruction.getOpcode()) {
            case NEW -> instructions.insert(instruction, report("touched", site(bci, "new", null)));
            case NEWARRAY, ANEWARRAY, MULTIANEWARRAY ->
                instructions.insert(instruction, report("touched", site(bci, "array", null)));
            case MONITORENTER -> instructions.insertBefore(instruction, report("touched", site(bci, "lock", null)));
            case INVOKEDYNAMIC -> probeDynamic((InvokeDynamicInsnNode) instruction, bci);
            case INVOKEVIRTUAL, INVOKEINTERFACE, INVOKESPECIAL, INVOKESTATIC ->
                probeCall((MethodInsnNode) instruction, bci);
            default -> { }
        }
    }

    private void trace(AbstractInsnNode instruction, int bci) {
        int opcode = instruction.getOpcode();
        boolean storesField = (opcode == PUTFIELD || opcode == PUTSTATIC)
                && isReference(Type.getType(((FieldInsnNode) instruction).desc));
        if (storesField || opcode == AASTORE || opcode == ARETURN || opcode == ATHROW) {
            instructions.insertBefore(instruction, report("moves", site(bci, "value", null)));
        }
        if (instruction instanceof MethodInsnNode call) {
            int receivers = opcode == INVOKESTATIC ? 0 : 1;
            underArguments(call, receivers == 0 ? new InsnList() : report("moves", site(bci, "0", null)),
                    index -> report("moves", site(bci, Integer.toString(receivers + index), null)));
        }
        if (instruction instanceof MethodInsnNode || opcode == INVOKEDYNAMIC) {
            instructions.insertBefore(instruction, list(new VarInsnNode(ALOAD, invocationSlot),
                    new LdcInsnNode(site(bci, "invoke", null)), callProbe("calls", "(" + INVOCATION + "I)V")));
        }
    }

    private void probeDynamic(InvokeDynamicInsnNode call, int bci) {
        String bootstrap = call.bsm.getOwner();
        if (bootstrap.equals("java/lang/invoke/StringConcatFactory")) {
            probeResult(call, site(bci, "concat", null));
        } else if (bootstrap.equals("java/lang/invoke/LambdaMetafactory") && !call.desc.startsWith("()")) {
            instructions.insert(call, report("touched", site(bci, "lambda", null)));
        }
    }

    private void probeCall(MethodInsnNode call, int bci) {
        if (call.getOpcode() == INVOKEVIRTUAL || call.getOpcode() == INVOKEINTERFACE) {
            underArguments(call, report("dispatching", site(bci, "lock", call.name + call.desc)),
                    index -> new InsnList());
        }
        if (isReference(Type.getReturnType(call.desc))) {
            boolean boxes = BOXES.contains(call.owner) && call.name.equals("valueOf") && call.desc.charAt(2) == ')';
            probeResult(call, site(bci, boxes ? "box" : "call", null));
        }
    }

    /**
     * Runs {@code code} on what lies under the arguments, which wait in scratch locals meanwhile, and then
     * {@code onReference} on each reference as it comes back.
     */
    private void underArguments(MethodInsnNode call, InsnList code, IntFunction<InsnList> onReference) {
        int slot = firstScratchSlot;
        int index = 0;
        for (Type argument : Type.getArgumentTypes(call.desc)) {
            code.insert(new VarInsnNode(argument.getOpcode(ISTORE), slot));
            code.add(new VarInsnNode(argument.getOpcode(ILOAD), slot));
            if (isReference(argument)) {
                code.add(onReference.apply(index));
            }
            index++;
            code.add(clear(slot, slot + 1));
            slot += argument.getSize();
        }
        maxLocals = Math.max(maxLocals, slot);
        instructions.insertBefore(call, code);
    }

    private void probeResult(AbstractInsnNode call, int site) {
        instructions.insertBefore(call, list(new VarInsnNode(ALOAD, invocationSlot), new LdcInsnNode(site),
                callProbe("calling", "(" + INVOCATION + "I)V")));
        instructions.insert(call, report("returned", site));
    }

    /** Leads every return and every uncaught exception to an exit that lies outside all handlers. */
    private void wrap(AbstractInsnNode[] code, Frame<BasicValue>[] frames) {
        Type result = Type.getReturnType(desc);
        LabelNode begin = new LabelNode();
        LabelNode returns = new LabelNode();
        LabelNode fails = new LabelNode();
        for (int i = 0; i < code.length; i++) {
            if (code[i].getOpcode() >= IRETURN && code[i].getOpcode() <= RETURN && frames[i] != null) {
                instructions.insertBefore(code[i], emptyStack(frames[i], result));
                instructions.set(code[i], new JumpInsnNode(GOTO, returns));
            }
        }
        instructions.insert(begin);
        instructions.insert(entry());
        instructions.add(returns);
        instructions.add(exit(result, result.getOpcode(IRETURN)));
        instructions.add(list(fails, new VarInsnNode(ASTORE, outcomeSlot)));
        instructions.add(exit(Type.getType(Throwable.class), ATHROW));
        tryCatchBlocks.add(new TryCatchBlockNode(begin, returns, fails, null));
    }

    private InsnList emptyStack(Frame<BasicValue> frame, Type result) {
        InsnList code = new InsnList();
        int depth = frame.getStackSize();
        if (result.getSize() > 0) {
            code.add(new VarInsnNode(result.getOpcode(ISTORE), outcomeSlot));
            depth--;
        }
        while (depth-- > 0) {
            code.add(new InsnNode(frame.getStack(depth).getSize() == 2 ? POP2 : POP));
        }
        return code;
    }

    private InsnList entry() {
        List<Integer> references = new ArrayList<>();
        int slot = 0;
        if ((access & ACC_STATIC) == 0) {
            references.add(slot++);
        }
        for (Type parameter : Type.getArgumentTypes(desc)) {
            if (isReference(parameter)) {
                references.add(slot);
            }
            slot += parameter.getSize();
        }
        InsnList code = list(new LdcInsnNode(references.size()), new TypeInsnNode(ANEWARRAY, "java/lang/Object"));
        for (int i = 0; i < references.size(); i++) {
            code.add(list(new InsnNode(DUP), new LdcInsnNode(i), new VarInsnNode(ALOAD, references.get(i)),
                    new InsnNode(AASTORE)));
        }
        code.add(callProbe("enter", "([Ljava/lang/Object;)" + INVOCATION));
        code.add(new VarInsnNode(ASTORE, invocationSlot));
        return code;
    }

    private InsnList exit(Type outcome, int leave) {
        InsnList code = clear(0, invocationSlot);
        code.add(isReference(outcome) ? new VarInsnNode(ALOAD, outcomeSlot) : new InsnNode(ACONST_NULL));
        code.add(new VarInsnNode(ALOAD, invocationSlot));
        code.add(callProbe(leave == ATHROW ? "fail" : "exit", "(Ljava/lang/Object;" + INVOCATION + ")V"));
        if (outcome.getSize() > 0) {
            code.add(new VarInsnNode(outcome.getOpcode(ILOAD), outcomeSlot));
        }
        code.add(new InsnNode(leave));
        return code;
    }

    private int site(int bci, String kind, String callee) {
        hasSites = true;
        return Site.register(new Site(owner.replace('/', '.'), name, desc, bci, kind, callee));
    }

    /** Shows a probe the top of the stack, and leaves it there. */
    private InsnList report(String probe, int site) {
        return list(new InsnNode(DUP), new VarInsnNode(ALOAD, invocationSlot), new LdcInsnNode(site),
                callProbe(probe, OBJECT_AT_SITE));
    }

    private static InsnList clear(int firstSlot, int endSlot) {
        InsnList code = new InsnList();
        for (int slot = firstSlot; slot < endSlot; slot++) {
            code.add(list(new InsnNode(ACONST_NULL), new VarInsnNode(ASTORE, slot)));
        }
        return code;
    }

    private static MethodInsnNode callProbe(String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, Type.getInternalName(Probe.class), name, descriptor);
    }

    private static InsnList list(AbstractInsnNode... instructions) {
        InsnList code = new InsnList();
        for (AbstractInsnNode instruction : instructions) {
            code.add(instruction);
        }
        return code;
    }

    private static boolean isReference(Type type) {
        return type.getSort() >= Type.ARRAY;
    }
}
