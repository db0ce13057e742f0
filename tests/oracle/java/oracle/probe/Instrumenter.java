package oracle.probe;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes a class report to {@link Probe}.
 *
 * <p>The result runs only with the bytecode verifier off. That lets it hand over an object before its constructor has
 * run, so it need not know the idioms of any compiler, and it needs no stack maps.
 */
public final class Instrumenter {
    private Instrumenter() {}

    /** A label that remembers its offset in the original code. */
    static final class Offset extends Label {
        final int bci;

        Offset(int bci) {
            this.bci = bci;
        }
    }

    /** ASM hides offsets, so this labels every one. A method with no line number and no branch gets no labels. */
    private static final class LabellingReader extends ClassReader {
        LabellingReader(byte[] bytes) {
            super(bytes);
        }

        @Override
        protected Label readLabel(int offset, Label[] labels) {
            if (labels[offset] == null) {
                for (int bci = 0; bci < labels.length; bci++) {
                    labels[bci] = new Offset(bci);
                }
            }
            return labels[offset];
        }
    }

    public static byte[] instrument(byte[] original) {
        return instrument(original, false);
    }

    /** Traced code also reports each call, and each reference that it hands on. */
    public static byte[] instrument(byte[] original, boolean traced) {
        ClassReader reader = new LabellingReader(original);
        ClassWriter writer = new ClassWriter(0);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature,
                    String[] exceptions) {
                MethodVisitor out = super.visitMethod(access, name, descriptor, signature, exceptions);
                return new MethodRewriter(reader.getClassName(), access, name, descriptor, traced, out);
            }
        }, ClassReader.SKIP_FRAMES);
        return writer.toByteArray();
    }
}
