package dev.jceed.testing;

import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Points the library search and the kernel cache at the platform's folders before any test can use them. */
public final class PlatformSession implements LauncherSessionListener {
    @Override
    public void launcherSessionOpened(LauncherSession session) {
        Machine.prepare();
    }
}
