import org.jspecify.annotations.NullMarked;

/** Matrix-free, high-order finite element operators. Start at {@code dev.jceed.Ceed}. */
@NullMarked
@SuppressWarnings("module") // the backends are compiled after this module
module dev.jceed {
    requires static transitive org.jspecify;
    requires org.objectweb.asm;
    requires org.objectweb.asm.tree;

    exports dev.jceed;
    exports dev.jceed.device;
    exports dev.jceed.internal.annotation to
            dev.jceed.fem;
    exports dev.jceed.internal.launcher to
            dev.jceed.fem;
    exports dev.jceed.internal.lifetime to
            dev.jceed.cli,
            dev.jceed.fem;
    exports dev.jceed.internal.resource to
            dev.jceed.cli;
    exports dev.jceed.internal.timing to
            dev.jceed.cli,
            dev.jceed.fem;
    exports dev.jceed.internal.loop to
            dev.jceed.fem;
    exports dev.jceed.internal.driver to
            dev.jceed.cuda,
            dev.jceed.hip;
    exports dev.jceed.internal.vendor to
            dev.jceed.cuda,
            dev.jceed.hip;

    uses dev.jceed.internal.driver.Vendor;
}
