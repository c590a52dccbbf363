module outside {
    requires dev.jceed.fem;

    opens outside to
            dev.jceed;
}
