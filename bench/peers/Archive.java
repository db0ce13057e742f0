import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads the classes of a jar or jmod on all cores. */
final class Archive {
    /** The newest class-file version that both peers accept. Neither cares what later ones add. */
    private static final byte ACCEPTED_VERSION = 55;
    private static final int VERSION_BYTE = 7;

    private Archive() {}

    static <T> List<T> mapClasses(String path, Function<byte[], T> parse) throws IOException {
        try (ZipFile zip = new ZipFile(path)) {
            return zip.stream().filter(Archive::isClass).toList().parallelStream()
                    .map(entry -> parse.apply(read(zip, entry))).toList();
        }
    }

    private static boolean isClass(ZipEntry entry) {
        String name = entry.getName();
        return name.endsWith(".class") && !name.endsWith("module-info.class") && !name.startsWith("META-INF/");
    }

    private static byte[] read(ZipFile zip, ZipEntry entry) {
        try (InputStream stream = zip.getInputStream(entry)) {
            byte[] bytes = stream.readAllBytes();
            bytes[VERSION_BYTE] = (byte) Math.min(bytes[VERSION_BYTE], ACCEPTED_VERSION);
            return bytes;
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
