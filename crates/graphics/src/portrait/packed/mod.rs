//! A prepared portrait as a small picture file. A card is drawn from this file, and the card's
//! proof includes it.
//!
//! It is a JPEG of the premultiplied colours with the matte in its metadata, or a PNG for pixel
//! art. Unpacking needs no model and no colour management, and gives the same pixels everywhere.
//!
//! The portrait's digest is computed from the digests of its tiles. So a card can withhold the
//! tiles that its design hides, supply their digests instead, and still match the one digest that
//! the persona pins for all cards.

mod span;
mod tiles;

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tiny_skia::{Pixmap, PixmapRef};

pub use self::span::Span;
use self::tiles::{Tile, Withheld};
use super::{Exports, Options, Portrait, decode, prepare, prepare_as};
use crate::bytes::sha256_hex;
use crate::draw::mark::{self, Area};
use crate::encode::metadata::{self, Container};
use crate::encode::{jpeg, png};
use crate::{Error, Result, limits};

const KEYWORD: &str = "openagent:portrait";

/// The first line of the metadata. The withheld tiles follow it, then a JPEG's matte.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Header {
    /// Present only for a cut-out.
    span: Option<Span>,
    /// The face's left, top, width and height, in 255ths of the side.
    face: Option<[u8; 4]>,
}

#[derive(Clone)]
enum Origin {
    /// The pixels before they were encoded.
    Prepared { pixels: Pixmap, container: Container },
    /// A file that was read from a card. Encoding the pixels again would change their digest.
    File(Vec<u8>),
}

#[derive(Clone)]
pub struct PackedPortrait {
    source: Origin,
    header: Header,
    /// A square, as it was decoded. A colour may exceed its opacity.
    decoded: Pixmap,
    withheld: Withheld,
}

impl PackedPortrait {
    /// Prepares a picture and packs it. One that is already packed stays as it is.
    pub fn new(bytes: &[u8], options: &Options) -> Result<Self> {
        if is_packed(bytes) {
            return Self::read(bytes);
        }
        let portrait = prepare(bytes, options)?;
        let is_export = portrait.report.is_export;
        let packed = Self::of(portrait)?;
        // Earlier releases took an export for any other picture, and what they pinned stays signed.
        match options.pin.map(hex::encode).filter(|pin| is_export && *pin != packed.digest()) {
            Some(pin) => {
                let earlier = Self::of(prepare_as(bytes, options, Exports::AsAnyPicture)?)?;
                Ok(if earlier.digest() == pin { earlier } else { packed })
            }
            None => Ok(packed),
        }
    }

    fn of(Portrait { pixels, face, report }: Portrait) -> Result<Self> {
        let in_255ths = |face: Area| {
            [face.x, face.y, face.width, face.height].map(|share| (share * 255.0) as u8)
        };
        let span = report.outcome.is_cut_out().then(|| Span::of(&pixels));
        let container = if report.is_pixel_art { Container::Png } else { Container::Jpeg };
        let mut decoded = round_trip(&pixels, container)?;
        set_matte(&mut decoded, matte_of(&pixels));
        Ok(Self {
            source: Origin::Prepared { pixels, container },
            header: Header { span, face: face.map(in_255ths) },
            decoded,
            withheld: Withheld::default(),
        })
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let malformed = || Error::rejected("the prepared portrait is malformed");
        limits::PORTRAIT.check(bytes.len())?;
        let metadata = metadata(bytes).ok_or_else(malformed)?;
        let mut parts = metadata.splitn(2, |&byte| byte == b'\n');
        let header: Header = (parts.next().and_then(|line| serde_json::from_slice(line).ok()))
            .ok_or_else(malformed)?;
        let size = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format();
        let size = size.ok().and_then(|reader| reader.into_dimensions().ok());
        let is_square =
            |&(width, height): &(u32, u32)| width == height && width <= limits::PORTRAIT_SIDE;
        let (side, _) = size.filter(is_square).ok_or_else(malformed)?;
        let (withheld, matte) =
            Withheld::read(parts.next().unwrap_or_default(), side).ok_or_else(malformed)?;
        let (_, mut decoded) = decode::decode(bytes)?;
        set_matte(&mut decoded, matte.iter().copied());
        // The digest does not cover a withheld tile's pixels, so a forger could put a picture
        // there.
        let is_blank = withheld.tiles(side).all(|tile| tile.is_black(&decoded));
        if !is_blank || !matte.is_empty() && matte.len() != decoded.pixels().len() {
            return Err(malformed());
        }
        Ok(Self { source: Origin::File(bytes.to_vec()), header, decoded, withheld })
    }

    /// What `mint` pins. It is the same whichever tiles are withheld.
    pub fn digest(&self) -> String {
        let side = self.decoded.width();
        let mut all = format!("{} {side}\n", serde_json::json!(self.header)).into_bytes();
        for tile in Tile::all(side) {
            all.extend(self.withheld.digest_of(tile).unwrap_or_else(|| tile.digest(&self.decoded)));
        }
        sha256_hex(all)
    }

    /// Withholds the tiles for which `is_shown` is false. Its areas are in fractions of the side.
    pub fn keep_only(&mut self, is_shown: impl Fn(Area) -> bool) {
        if let Origin::Prepared { pixels, .. } = &mut self.source {
            for tile in Tile::all(pixels.width()) {
                if !tile.is_central() && !tile.is_clear(pixels) && !is_shown(tile.area()) {
                    self.withheld.add(tile, &self.decoded);
                    tile.clear(pixels);
                }
            }
        }
    }

    pub fn lacks_any(&self, is_shown: impl Fn(Area) -> bool) -> bool {
        self.withheld.tiles(self.decoded.width()).any(|tile| is_shown(tile.area()))
    }

    pub fn to_file(&self) -> Result<Vec<u8>> {
        let (pixels, container) = match &self.source {
            Origin::File(bytes) => return Ok(bytes.clone()),
            Origin::Prepared { pixels, container } => (pixels, *container),
        };
        let mut metadata = format!("{}\n", serde_json::json!(self.header)).into_bytes();
        self.withheld.write(&mut metadata, pixels.width());
        if container == Container::Jpeg && self.header.span.is_some() {
            metadata.extend(matte_of(pixels));
        }
        let mut file = encode(pixels.as_ref(), container)?;
        metadata::insert(&mut file, &container.wrap(KEYWORD, &metadata));
        Ok(file)
    }

    /// The square to draw. Withheld tiles are filled with a blur of the pixels nearer the centre.
    pub fn pixels(&self) -> Pixmap {
        let mut pixels = self.decoded.clone();
        mark::keep_within_alpha(&mut pixels);
        self.withheld.fill(&mut pixels);
        pixels
    }

    /// `None` for a picture that keeps its backdrop.
    pub fn span(&self) -> Option<Span> {
        self.header.span
    }

    /// From the brow to the chin, in shares of the side.
    pub fn face(&self) -> Option<Area> {
        let [x, y, width, height] = self.header.face?.map(|part| f32::from(part) / 255.0);
        Some(Area::new(x, y, width, height))
    }
}

/// What a reader will decode from [`encode`]'s file. It is worked out in strips, on every core.
fn round_trip(pixels: &Pixmap, container: Container) -> Result<Pixmap> {
    const STRIP_ROWS: usize = 64;
    let (mut decoded, width) = (pixels.clone(), pixels.width());
    let rows = if container == Container::Png { pixels.height() as usize } else { STRIP_ROWS };
    decoded.data_mut().par_chunks_mut(rows * width as usize * 4).try_for_each(|strip| {
        let picture = PixmapRef::from_bytes(strip, width, strip.len() as u32 / 4 / width);
        let file = encode(picture.ok_or_else(|| Error::io("the portrait is empty"))?, container)?;
        strip.copy_from_slice(decode::decode(&file)?.1.data());
        Ok::<_, Error>(())
    })?;
    Ok(decoded)
}

/// JPEG codes each 8×8 block separately, so clearing one tile changes no other tile.
fn encode(pixels: PixmapRef<'_>, container: Container) -> Result<Vec<u8>> {
    if container == Container::Png {
        return Ok(png::from_pixmap(&pixels.to_owned()));
    }
    let all = pixels.data().as_chunks::<4>().0;
    let colours: Vec<[u8; 3]> = all.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    jpeg::from_rgb(&colours, pixels.width() as usize)
}

fn matte_of(pixels: &Pixmap) -> impl Iterator<Item = u8> {
    pixels.pixels().iter().map(|pixel| pixel.alpha())
}

fn set_matte(pixels: &mut Pixmap, matte: impl Iterator<Item = u8>) {
    for (pixel, alpha) in pixels.data_mut().as_chunks_mut::<4>().0.iter_mut().zip(matte) {
        pixel[3] = alpha;
    }
}

/// Converts a packed portrait to a PNG with transparency. Other pictures are returned unchanged.
pub fn as_picture(bytes: &[u8]) -> Cow<'_, [u8]> {
    PackedPortrait::read(bytes)
        .map_or(bytes.into(), |packed| png::from_pixmap(&packed.pixels()).into())
}

pub fn is_packed(bytes: &[u8]) -> bool {
    metadata(bytes).is_some()
}

fn metadata(bytes: &[u8]) -> Option<Vec<u8>> {
    let container =
        Container::of(bytes).filter(|kind| matches!(kind, Container::Png | Container::Jpeg))?;
    container.find(bytes, KEYWORD, limits::PORTRAIT).ok()?
}
