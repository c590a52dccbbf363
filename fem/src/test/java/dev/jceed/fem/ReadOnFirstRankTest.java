package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIllegalArgumentException;

import dev.jceed.internal.fem.ranks.BroadcastInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnFirstRankTest {
    private static final Path ELBOW = Path.of("../examples/meshes/elbow.msh");

    @TempDir
    Path folder;

    @Test
    void ranksThatLackTheFileGetTheSamePiecesAsIfAllReadIt() {
        Mesh whole = Mesh.read(ELBOW);

        List<Boolean> same = ThreadRanks.run(3, (ranks, _) -> {
            Mesh piece = Mesh.readOnFirstRank(ranks, ranks.rank() == 0 ? ELBOW : folder.resolve("absent.msh"));
            return piece.data().fingerprint()
                    == Mesh.among(ranks, whole.data()).data().fingerprint();
        });

        assertThat(same).containsExactly(true, true, true);
    }

    @Test
    void aMissingOrTruncatedFileIsRefusedOnAllRanks() throws IOException {
        Path cut = Files.write(folder.resolve("cut.msh"), Arrays.copyOf(Files.readAllBytes(ELBOW), 5000));

        for (Path file : List.of(folder.resolve("absent.msh"), cut)) {
            String alone = catchIllegalArgumentException(() -> Mesh.read(file)).getMessage();
            List<String> messages = ThreadRanks.run(
                    2,
                    (ranks, _) -> String.valueOf(catchIllegalArgumentException(() -> Mesh.readOnFirstRank(ranks, file))
                            .getMessage()));
            assertThat(messages).containsExactly(alone, alone);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 13, 1 << 20, (2 << 20) + 5})
    void everyRankReadsTheBytesOfTheFirst(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);

        List<Integer> mismatches = ThreadRanks.run(2, (ranks, _) -> {
            InputStream source = ranks.rank() == 0 ? new ByteArrayInputStream(bytes) : InputStream.nullInputStream();
            return Arrays.mismatch(new BroadcastInput(ranks, source).readAllBytes(), bytes);
        });

        assertThat(mismatches).containsExactly(-1, -1);
    }
}
