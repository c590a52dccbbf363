package dev.jceed.internal.bindings.loader;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SharedLibraryTest {
    @Test
    void onlyARefusedExecutableStackIsToldTheTunable() {
        String refusal = "cannot enable executable stack as shared object requires: Invalid argument";

        assertThat(SharedLibrary.withCure(refusal))
                .startsWith(refusal)
                .contains("glibc 2.41", "GLIBC_TUNABLES=glibc.rtld.execstack=2");
        assertThat(SharedLibrary.withCure("invalid ELF header")).isEqualTo("invalid ELF header");
    }
}
