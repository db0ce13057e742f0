import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.yaml.snakeyaml.Yaml;

/** Loads a manifest with SnakeYAML, changes it and dumps it. */
public final class Manifests implements IntToLongFunction {
    private final Yaml yaml = new Yaml();
    private final String[] texts = new String[16];

    public Manifests() {
        for (int index = 0; index < texts.length; index++) {
            texts[index] = """
                    name: worker-%d
                    replicas: %d
                    limits: {cpu: 0.5, restart: true}
                    ports:
                      - 8080
                      - %d
                    """.formatted(index, index + 1, 9000 + index);
        }
    }

    @Override
    public long applyAsLong(int round) {
        Map<String, Object> manifest = yaml.load(texts[round % texts.length]);
        manifest.put("replicas", (Integer) manifest.get("replicas") + 1);
        return ((List<?>) manifest.get("ports")).size() + yaml.dump(manifest).length();
    }
}
