import java.io.IOException;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.SourceInterpreter;

/** Parses an archive and links each use of a value to its definitions: the work that comes before any analysis. */
public final class AsmFrontEnd {
    private AsmFrontEnd() {}

    public static void main(String[] args) throws IOException {
        int frames = Archive.mapClasses(args[0], AsmFrontEnd::countFrames).stream().mapToInt(count -> count).sum();
        System.out.println(frames + " frames");
    }

    private static int countFrames(byte[] bytes) {
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, ClassReader.SKIP_FRAMES);
        int frames = 0;
        for (MethodNode method : type.methods) {
            try {
                frames += new Analyzer<>(new SourceInterpreter()).analyze(type.name, method).length;
            } catch (AnalyzerException cause) {
                throw new IllegalArgumentException(type.name, cause);
            }
        }
        return frames;
    }
}
