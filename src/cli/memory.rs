//! Tuning the allocator of the process.

/// Asks glibc to keep freed memory. By default it hands each large buffer back to the kernel and
/// faults it in again, which is over a tenth of the time of a still.
pub(super) fn retain_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: `mallopt` only sets the allocator's tuning, and takes its own lock to do so.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 6 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 24 << 20);
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
    }
}
