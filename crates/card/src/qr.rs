//! What the QR code holds, and drawing it.

use qrcode::{Color, EcLevel, QrCode, Version};
use tiny_skia::Rect;
use url::Url;

use crate::draw::mark::{Area, Colour, Mark, outline};
use crate::{Diagnostic, Did, Persona};

/// The side of one module (one square of the code), in design units. A module is a whole number of
/// pixels at both default widths, and over two pixels on a card 400 px wide.
pub(super) const MODULE: f32 = 5.0;
const QUIET_MODULES: f32 = 3.0;
/// Every did makes a version 4 code, which has 33 modules.
pub(super) const SIDE: f32 = (33.0 + 2.0 * QUIET_MODULES) * MODULE;
/// The versions and levels that an address may take, the easiest to scan first. A larger code
/// would not fit the card with modules that can be read at 400 px.
const ADDRESS_CODES: [(i16, EcLevel); 3] = [(4, EcLevel::M), (5, EcLevel::M), (5, EcLevel::L)];
/// The longest address, in characters, that the last of `ADDRESS_CODES` holds along with the key.
pub const LONGEST_ADDRESS: usize = 57;

/// Whether `page` would fit in the persona's QR code, and the code does not already open `page`.
pub fn could_open(did: &Did, persona: &Persona, page: &str) -> bool {
    let fields = persona.fields();
    let stated = fields.extension.url.as_deref().or(fields.link("profile")).unwrap_or_default();
    let folder = stated.trim_end_matches("index.html").trim_end_matches('/');
    folder != page.trim_end_matches('/') && Code::of_address(did, page).is_ok()
}

/// A code as it lies on a card.
#[derive(Clone)]
pub(super) struct PlacedCode {
    /// The modules, without the plate around them.
    pub(super) area: Area,
    pub(super) text: String,
}

pub(super) struct Code {
    modules: QrCode,
    text: String,
    /// The host of the page that the code opens, in ASCII.
    pub(super) host: Option<String>,
}

impl Code {
    /// `openagent:<key>`.
    pub(super) fn of_key(did: &Did) -> Option<Self> {
        let text = did.uri(None, None);
        let modules = QrCode::with_error_correction_level(&text, EcLevel::M).ok()?;
        Some(Self { modules, text, host: None })
    }

    /// A code for the persona's page, with the key as the fragment. `None` if the persona names no
    /// page.
    pub(super) fn of_page(did: &Did, persona: &Persona) -> Option<Result<Self, Diagnostic>> {
        let fields = persona.fields();
        let (field, address) = match &fields.extension.url {
            Some(address) => ("ext.openagent-rs.url", address.as_str()),
            None => ("links.profile", fields.link("profile")?),
        };
        Some(Self::of_address(did, address).map_err(|cause| {
            Diagnostic::new(field, format!("the QR code holds only the key, since this address {cause}"))
                .with_hint(format!("set ext.openagent-rs.url to an https address of at most {LONGEST_ADDRESS} characters"))
        }))
    }

    fn of_address(did: &Did, address: &str) -> Result<Self, &'static str> {
        let mut url =
            Url::parse(address).ok().filter(|url| url.scheme() == "https").ok_or("is not https")?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err("holds a user name or a password");
        }
        url.set_fragment(Some(did.multibase()));
        let fitted = |(version, level)| {
            QrCode::with_version(url.as_str(), Version::Normal(version), level).ok()
        };
        let modules = ADDRESS_CODES.into_iter().find_map(fitted).ok_or("is too long to scan")?;
        Ok(Self { modules, host: url.host_str().map(str::to_owned), text: url.into() })
    }

    /// The side of the white plate under the code.
    pub(super) fn side(&self) -> f32 {
        (self.modules.width() as f32 + 2.0 * QUIET_MODULES) * MODULE
    }

    pub(super) fn placed_on(&self, plate: Area) -> PlacedCode {
        PlacedCode { area: plate.grown(-QUIET_MODULES * MODULE), text: self.text.clone() }
    }

    pub(super) fn marks(&self, plate: Area) -> Vec<Mark> {
        let code = &self.modules;
        let (mut modules, origin) = (outline(), plate.grown(-QUIET_MODULES * MODULE));
        for (y, row) in code.to_colors().chunks(code.width()).enumerate() {
            let mut x = 0.0;
            for run in row.chunk_by(|a, b| a == b) {
                let length = run.len() as f32 * MODULE;
                if let Some(rect) =
                    Rect::from_xywh(origin.x + x, origin.y + y as f32 * MODULE, length, MODULE)
                        .filter(|_| run[0] == Color::Dark)
                {
                    modules.0.push_rect(rect);
                }
                x += length;
            }
        }
        [outline().rounded(plate, 12.0).fill(Colour::WHITE), modules.fill(Colour::hex(0x08080c))]
            .into_iter()
            .flatten()
            .collect()
    }
}
