//! Running one job over many inputs: in parallel, reported in order, past any failure.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use super::report::{Exit, Format, Report};
use super::terminal;
use crate::Result;
use crate::ops::{Input, Inputs};

pub(super) struct Batch {
    format: Format,
    jobs: Option<NonZeroUsize>,
    progress: bool,
}

impl Batch {
    pub(super) fn new(format: Format) -> Self {
        Self { format, jobs: None, progress: false }
    }

    /// One input at a time, for work whose order matters.
    pub(super) fn in_sequence(self) -> Self {
        Self { jobs: Some(NonZeroUsize::MIN), ..self }
    }

    /// For slow work: shows a progress bar on a terminal.
    pub(super) fn with_progress(self, jobs: Option<NonZeroUsize>) -> Self {
        Self { jobs, progress: true, ..self }
    }

    /// Prints reports that are made already. With `many`, JSON is an array.
    pub(super) fn print(&self, reports: impl ExactSizeIterator<Item = Report>, many: bool) -> Exit {
        if !many {
            return reports.map(|report| report.print(self.format)).max().unwrap_or(Exit::Success);
        }
        let mut printer = Printer::new(self, reports.len());
        reports.enumerate().for_each(|(index, report)| printer.accept(index, report));
        printer.finish()
    }

    pub(super) fn run(
        &self,
        inputs: &Inputs,
        job: impl Fn(&Input) -> Result<Report> + Sync,
    ) -> Exit {
        let report_on = |input: &Input| {
            let name = input.name();
            let mut report =
                job(input).unwrap_or_else(|error| Report::failure(&error, Some(&name)));
            report.file = Some(name);
            report
        };
        if let ([only], false) = (inputs.all.as_slice(), inputs.many) {
            return report_on(only).print(self.format);
        }
        let printer = Mutex::new(Printer::new(self, inputs.all.len()));
        let next = AtomicUsize::new(0);
        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(input) = inputs.all.get(index) else { break };
                let report = report_on(input);
                printer.lock().unwrap_or_else(PoisonError::into_inner).accept(index, report);
            }
        };
        // A slow job waits at times for its parts on other threads, and one job more fills those gaps.
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs = self.jobs.map_or(cores + usize::from(self.progress), NonZeroUsize::get);
        std::thread::scope(|scope| {
            for _ in 1..jobs.min(inputs.all.len()) {
                scope.spawn(work);
            }
            work();
        });
        printer.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
    }
}

/// Prints each report as soon as all before it are out, so that memory stays flat.
struct Printer {
    format: Format,
    bar: ProgressBar,
    waiting: BTreeMap<usize, Report>,
    printed: usize,
    worst: Exit,
}

impl Printer {
    fn new(batch: &Batch, total: usize) -> Self {
        let bar =
            if batch.progress { ProgressBar::new(total as u64) } else { ProgressBar::hidden() };
        if let Ok(style) = ProgressStyle::with_template("{bar:32} {pos}/{len}, {eta} left") {
            bar.set_style(style);
        }
        Self {
            format: batch.format,
            bar,
            waiting: BTreeMap::new(),
            printed: 0,
            worst: Exit::Success,
        }
    }

    fn accept(&mut self, index: usize, report: Report) {
        self.bar.inc(1);
        self.waiting.insert(index, report);
        while let Some(report) = self.waiting.remove(&self.printed) {
            self.worst = self.worst.max(report.exit);
            self.bar.suspend(|| {
                if self.format == Format::Text {
                    report.print(Format::Text);
                } else {
                    let opening = if self.printed == 0 { '[' } else { ',' };
                    let item = terminal::json(&report.json).replace('\n', "\n  ");
                    report.print_stderr(Format::Json);
                    terminal::out_bytes(format!("{opening}\n  {item}").as_bytes());
                }
            });
            self.printed += 1;
        }
    }

    fn finish(self) -> Exit {
        self.bar.finish_and_clear();
        if self.format == Format::Json {
            terminal::out_bytes(if self.printed == 0 { b"[]\n" } else { b"\n]\n" });
        }
        self.worst
    }
}
