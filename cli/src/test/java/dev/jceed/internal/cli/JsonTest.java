package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void membersKeepTheirOrderAndNest() {
        Json json = new Json()
                .put("z", 3_000_000_000L)
                .put("periodic", false)
                .put("at", new double[] {-0.25, 1e-12})
                .put("groups", List.of(new Json().put("name", "wall"), new Json()))
                .put("none", List.of())
                .put("seconds", new Json().put("solve", 0.1 + 0.2));

        assertThat(json).hasToString("""
                {
                  "z": 3000000000,
                  "periodic": false,
                  "at": [-0.25, 1.0E-12],
                  "groups": [{
                    "name": "wall"
                  }, { }],
                  "none": [],
                  "seconds": {
                    "solve": 0.30000000000000004
                  }
                }""");
    }

    @Test
    void keysAndValuesStayTextInAscii() {
        String name = "a\", \"b\\\n\0é𝛀";
        String escaped = "\"a\\\", \\\"b\\\\\\n\\u0000\\u00e9\\ud835\\udec0\"";

        assertThat(new Json().put(name, name)).hasToString("{\n  " + escaped + ": " + escaped + "\n}");
    }

    @Test
    void numbersThatJsonLacksBecomeNull() {
        Json json = new Json().put("a", Double.NaN).put("b", new double[] {Double.NEGATIVE_INFINITY, 2});

        assertThat(json).hasToString("{\n  \"a\": null,\n  \"b\": [null, 2.0]\n}");
    }
}
