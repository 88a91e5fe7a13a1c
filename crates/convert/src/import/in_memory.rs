//! Importing from bytes, with no file read or written.

use std::path::Path;

use crate::persona::face::Base;
use crate::system::net::Network;
use crate::{Diagnostic, Persona, Result, limits};
use crate::{Gatherer, OutputFolder, Plan};

/// One agent that [`import`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The persona, with its picture in memory. It cannot read any file.
    pub persona: Persona,
    /// The name of the source's format, such as `claude`.
    pub format: &'static str,
    /// The picture that came with it, to be saved where `face.ref` points.
    pub picture: Option<Vec<u8>>,
    /// The fields for which the source had nothing, by dotted path.
    pub defaulted: Vec<String>,
    /// What the source had, and the persona does not.
    pub left_out: Vec<String>,
    /// What to know before publishing it.
    pub warnings: Vec<Diagnostic>,
}

/// Turns each agent in a file into a persona.
///
/// The format is detected from the content and from `file_name`, which may be empty. No other file
/// is read, so an agent whose prompt is in a second file is refused or imported without that
/// prompt.
pub fn import(bytes: impl AsRef<[u8]>, file_name: &str) -> Result<Vec<Imported>> {
    limits::IMPORT.check(bytes.as_ref().len())?;
    let mut gatherer = Gatherer::new(None, Path::new("."), Network::offline());
    gatherer.add_bytes(Ok(bytes.as_ref()), file_name);
    let importer = gatherer.found[0].importer()?;
    let finish = |plan: Result<Plan>| {
        let plan = plan?;
        let picture = plan.picture_bytes().map(<[u8]>::to_vec);
        let mut persona = plan.persona.based_at(Base::Nowhere);
        if let Some(bytes) = &picture {
            persona = persona.with_face(bytes)?;
        }
        Ok(Imported {
            persona,
            format: importer.name,
            picture,
            defaulted: plan.defaulted,
            left_out: plan.left_out,
            warnings: plan.warnings.into_iter().chain(importer.warning()).collect(),
        })
    };
    OutputFolder::default().plan(&gatherer.found).remove(0)?.into_iter().map(finish).collect()
}
