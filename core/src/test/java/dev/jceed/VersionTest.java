package dev.jceed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tests run before the jar is made, so each packs the class into a jar of its own. */
@Tag("t010")
class VersionTest {
    @TempDir
    private Path folder;

    @Test
    void theVersionIsThatOfTheJarsManifest() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, "7.3.1-rc2");

        assertThat(versionWith(manifest)).isEqualTo("7.3.1-rc2");
    }

    @Test
    void withNoVersionInTheManifestItSaysSo() throws Exception {
        assertThat(versionWith(new Manifest())).isEqualTo("(unpackaged)");
    }

    private Object versionWith(Manifest manifest) throws IOException, ReflectiveOperationException {
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        Path jar = folder.resolve("jceed.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                InputStream code = Ceed.class.getResourceAsStream("Ceed.class")) {
            out.putNextEntry(new JarEntry("dev/jceed/Ceed.class"));
            code.transferTo(out);
        }
        URL[] path = {
            jar.toUri().toURL(),
            Ceed.class.getProtectionDomain().getCodeSource().getLocation()
        };
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            return loader.loadClass(Ceed.class.getName()).getMethod("version").invoke(null);
        }
    }
}
