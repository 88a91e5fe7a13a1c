//! `openagent.toml`, the file that describes a team.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use url::Url;

use crate::document::with_locations;
use crate::ops::poster::Format;
use crate::persona::robot::COLOURS;
use crate::system::net::web_url;
use crate::system::{encoding, files, paths};
use crate::text::{near_matches, shorten};
use crate::trust::org::WebDid;
use crate::{Code, Diagnostic, Error, ErrorKind, Result, limits};

/// The name of a team's file.
pub const FILE_NAME: &str = "openagent.toml";
const KEYS: [&str; 11] = [
    "name",
    "url",
    "sources",
    "retired",
    "cast",
    "site",
    "publish_prompts",
    "receipts",
    "robot_colours",
    "animations",
    "posters",
];

type Fault = (Range<usize>, Diagnostic);

/// A team's file, read and checked. Each path in it already starts with the file's folder.
pub(super) struct Team {
    /// The folder of the file. It is empty for the working folder.
    pub(super) root: PathBuf,
    pub(super) name: String,
    /// Where the site is served. It ends in a slash.
    pub(super) url: Option<Url>,
    pub(super) sources: Vec<PathBuf>,
    pub(super) retired: Vec<Spanned<String>>,
    pub(super) cast: PathBuf,
    pub(super) site: PathBuf,
    pub(super) publishes_prompts: bool,
    /// The files of receipts that the site shows.
    pub(super) receipts: Vec<PathBuf>,
    /// The colour scheme of every robot.
    pub(super) robot_colours: Option<&'static str>,
    /// Whether the site offers each card as an animation.
    pub(super) has_animations: bool,
    pub(super) posters: Vec<Format>,
    text: String,
}

impl Team {
    pub(super) fn load(root: &Path) -> Result<Self> {
        let file = root.join(FILE_NAME);
        if file.symlink_metadata().is_err() {
            return Err(Error::usage(format!("there is no {FILE_NAME} here"))
                .with_code(Code::NoTeam)
                .with_hint("start a team first"));
        }
        let text = encoding::text(&files::read(
            &files::join_without_links(root, FILE_NAME)?,
            limits::CONFIG,
        )?)?;
        Self::parse(root, text)
    }

    pub(super) fn parse(root: &Path, text: String) -> Result<Self> {
        let (cast, site) = (root.join("cast"), root.join("site"));
        let (name, url, sources, retired) = Default::default();
        let mut team = Self {
            root: root.to_owned(),
            name,
            url,
            sources,
            retired,
            cast,
            site,
            publishes_prompts: false,
            receipts: Vec::new(),
            robot_colours: None,
            has_animations: false,
            posters: Vec::new(),
            text: text.clone(),
        };
        let table = DeTable::parse(&text).map_err(|cause| {
            let hint = match cause.message().contains("duplicate") {
                true => "change the line that already has this key, and delete this one",
                false => "write text in double quotes, and a list in square brackets",
            };
            team.error(vec![fault(cause.span().unwrap_or(0..0), cause.message(), hint)])
        })?;
        let mut faults: Vec<Fault> = Vec::new();
        for (key, value) in table.get_ref() {
            faults.extend(team.take(key, value).err().map(|fault| *fault));
        }
        let span_of = |key: &str| table.get_ref().get(key).map_or(0..0, Spanned::span);
        if team.name.is_empty() && faults.is_empty() {
            faults.push(fault(
                span_of("name"),
                "the team has no name",
                "write name = \"Your team\"",
            ));
        }
        if team.cast.starts_with(&team.site) || team.site.starts_with(&team.cast) {
            let span = std::cmp::max_by_key(span_of("cast"), span_of("site"), |span| span.start);
            faults.push(fault(
                span,
                "the cast and the site overlap",
                "give each a folder of its own",
            ));
        }
        if !faults.is_empty() {
            return Err(team.error(faults));
        }
        // The default folders may be links too.
        for folder in [&team.cast, &team.site] {
            files::join_without_links(root, folder.strip_prefix(root).unwrap_or(folder))?;
        }
        Ok(team)
    }

    /// The folder of the file, as a path that can be searched.
    pub(super) fn folder(&self) -> &Path {
        if self.root.as_os_str().is_empty() { Path::new(".") } else { &self.root }
    }

    /// The organisation that the site's address stands for.
    pub(super) fn org(&self) -> Option<WebDid> {
        WebDid::from_url(self.url.as_ref()?.as_str()).ok()
    }

    pub(super) fn is_retired(&self, id: &str) -> bool {
        self.retired.iter().any(|it| it.get_ref() == id)
    }

    /// Fails if `retired` names an id that is not among these.
    pub(super) fn check_retired(&self, ids: &[&str]) -> Result<()> {
        let unknown = self.retired.iter().filter(|id| !ids.contains(&id.get_ref().as_str()));
        let faults: Vec<Fault> = unknown
            .map(|id| {
                let hint =
                    suggestion(id.get_ref(), ids, "write the id that is on the agent's card");
                fault(
                    id.span(),
                    format!("the team has no agent '{}'", shorten(id.get_ref(), 60)),
                    hint,
                )
            })
            .collect();
        if faults.is_empty() { Ok(()) } else { Err(self.error(faults)) }
    }

    fn error(&self, faults: Vec<Fault>) -> Error {
        Error::from_diagnostics(ErrorKind::Syntax, with_locations(&self.text, faults))
            .with_fact("file", self.root.join(FILE_NAME).display())
    }

    fn take(
        &mut self,
        key: &Spanned<std::borrow::Cow<'_, str>>,
        value: &Spanned<DeValue<'_>>,
    ) -> Result<(), Box<Fault>> {
        let name: &str = key.get_ref();
        let text = |value: &Spanned<DeValue<'_>>| match value.get_ref().as_str() {
            Some(text) => Ok(Spanned::new(value.span(), text.trim().to_owned())),
            None => Err(Box::new(fault(
                value.span(),
                format!("{name} takes text"),
                "put it in double quotes",
            ))),
        };
        let list = || match value.get_ref().as_array() {
            Some(items) => items.iter().map(text).collect::<Result<Vec<_>, _>>(),
            None => {
                let hint = format!("write {name} = [\"one\", \"two\"]");
                Err(Box::new(fault(value.span(), format!("{name} takes a list"), hint)))
            }
        };
        let switch = || {
            let refuse = || {
                fault(value.span(), format!("{name} is true or false"), "write it without quotes")
            };
            value.get_ref().as_bool().ok_or_else(|| Box::new(refuse()))
        };
        match name {
            "name" => self.name = text(value)?.into_inner(),
            "url" => self.url = Some(address(&text(value)?)?),
            "sources" => {
                self.sources = list()?.iter().map(|it| self.source(it)).collect::<Result<_, _>>()?
            }
            "publish_prompts" => self.publishes_prompts = switch()?,
            "animations" => self.has_animations = switch()?,
            "posters" => {
                let format = |word: &Spanned<String>| {
                    word.get_ref()
                        .parse()
                        .map_err(|cause: Error| Box::new((word.span(), cause.into())))
                };
                self.posters = list()?.iter().map(format).collect::<Result<_, _>>()?;
            }
            "robot_colours" => {
                let word = text(value)?.into_inner();
                let unknown = || {
                    let message = format!("there is no colour scheme '{}'", shorten(&word, 40));
                    fault(
                        value.span(),
                        message,
                        format!("choose from {}", COLOURS.values.join(", ")),
                    )
                };
                self.robot_colours =
                    Some(COLOURS.values[COLOURS.position(&word).ok_or_else(unknown)?]);
            }
            "receipts" => {
                self.receipts =
                    list()?.iter().map(|it| self.existing(it)).collect::<Result<_, _>>()?
            }
            "retired" => self.retired = list()?,
            "cast" => self.cast = self.output(&text(value)?)?,
            "site" => self.site = self.output(&text(value)?)?,
            _ => {
                let hint = suggestion(name, &KEYS, &format!("the keys are {}", KEYS.join(", ")));
                return Err(Box::new(fault(
                    key.span(),
                    format!("there is no key '{}'", shorten(name, 60)),
                    hint,
                )));
            }
        }
        Ok(())
    }

    /// A stranger may have written the file, so no path in it may lead out of its folder.
    fn inside(&self, text: &Spanned<String>) -> Result<PathBuf, Box<Fault>> {
        let written = text.get_ref().replace('\\', "/");
        let parts = Path::new(&written).components().filter(|part| *part != Component::CurDir);
        let relative: PathBuf = parts.collect();
        let is_plain = relative.components().all(|part| match part {
            Component::Normal(name) => !name.eq_ignore_ascii_case(".git") && name != "~",
            _ => false,
        });
        let path = if relative.as_os_str().is_empty() {
            self.folder().to_owned()
        } else {
            self.root.join(&relative)
        };
        let nearest =
            path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(self.folder());
        if is_plain && nearest.exists() && paths::is_inside(nearest, self.folder()) {
            return Ok(path);
        }
        let hint = format!("name a path below the folder of {FILE_NAME}, with no `..` and no link");
        Err(Box::new(fault(text.span(), "this path leads out of the repository", hint)))
    }

    fn source(&self, text: &Spanned<String>) -> Result<PathBuf, Box<Fault>> {
        if web_url(text.get_ref()).is_some() {
            return Ok(text.get_ref().into());
        }
        self.existing(text)
    }

    fn existing(&self, text: &Spanned<String>) -> Result<PathBuf, Box<Fault>> {
        let path = self.inside(text)?;
        if path.exists() {
            return Ok(path);
        }
        Err(Box::new(fault(
            text.span(),
            "this path does not exist",
            "correct its path, or take it out of the list",
        )))
    }

    fn output(&self, text: &Spanned<String>) -> Result<PathBuf, Box<Fault>> {
        let path = self.inside(text)?;
        let is_hidden = |name: &std::ffi::OsStr| name.to_string_lossy().starts_with('.');
        // A hidden folder, such as `.github`, holds files that other programs obey.
        if path.strip_prefix(&self.root).unwrap_or(&path).iter().any(is_hidden)
            || path == self.folder()
        {
            let message = "this is the repository itself, or a hidden folder";
            return Err(Box::new(fault(
                text.span(),
                message,
                "name a plain folder, such as \"cast\"",
            )));
        }
        Ok(path)
    }
}

fn fault(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Fault {
    (span, Diagnostic::new("", message).with_hint(hint))
}

fn suggestion(word: &str, known: &[&str], otherwise: &str) -> String {
    let nearest = near_matches(word, known.iter().copied()).into_iter().next();
    nearest.map_or(otherwise.to_owned(), |it| format!("did you mean '{it}'?"))
}

fn address(text: &Spanned<String>) -> Result<Url, Box<Fault>> {
    check_address(text.get_ref()).map_err(|it| {
        Box::new(fault(text.span(), it.message().to_owned(), it.hint().unwrap_or_default()))
    })
}

/// Every card's QR code holds this address, so it must fit there.
pub(super) fn check_address(text: &str) -> Result<Url> {
    let refuse = |message: String, hint: &str| Error::usage(message).with_hint(hint);
    let url = crate::gallery::folder_url(text).ok();
    let url = url.filter(|url| url.scheme() == "https" && WebDid::from_url(url.as_str()).is_ok());
    let url = url.ok_or_else(|| {
        let message = "the team's url is not the https address of a folder on a domain".to_owned();
        refuse(message, "write it like \"https://example.github.io/team/\"")
    })?;
    let (length, most) = (url.as_str().len(), crate::card::LONGEST_ADDRESS);
    if length > most {
        let message =
            format!("the team's url has {length} characters, and a card's QR code holds {most}");
        return Err(refuse(
            message,
            "use a shorter name for the repository, or serve the site on a domain of your own",
        ));
    }
    Ok(url)
}
