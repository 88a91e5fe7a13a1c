//! A self-contained SVG: the portrait and foil as an embedded picture, and all else as outlines.

use tiny_skia::{Path, PathSegment};

use super::{jpeg, png};
use crate::Result;
use crate::bytes::to_base64;
use crate::draw::mark::{Area, Colour, Ink, Mark};
use crate::draw::scene::Pixels;
use crate::text::escape_markup;

pub struct Parts<'a> {
    pub title: &'a str,
    /// In design units.
    pub page: Area,
    pub corner_radius: f32,
    pub ground: Pixels<'a>,
    pub marks: &'a [Mark],
}

pub fn encode(parts: &Parts<'_>) -> Result<Vec<u8>> {
    let Area { width, height, .. } = parts.page;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{}\" height=\"{}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\">\n<title>{}</title>\n\
         <clipPath id=\"card\"><rect width=\"{width}\" height=\"{height}\" rx=\"{}\"/></clipPath>\n<g clip-path=\"url(#card)\">\n",
        parts.ground.width,
        parts.ground.height(),
        escape_markup(parts.title),
        parts.corner_radius,
    );
    svg += &image("jpeg", &jpeg::encode(parts.ground)?, parts.page);
    let mut has_gradient = false;
    for mark in parts.marks {
        svg += &match mark {
            Mark::Fill(path, Ink::Solid(colour)) => {
                format!("<path {} d=\"{}\"/>\n", paint("fill", *colour), data(path))
            }
            Mark::Fill(path, Ink::Foil(colours)) => {
                let gradient = if std::mem::replace(&mut has_gradient, true) {
                    String::new()
                } else {
                    gradient(*colours)
                };
                format!("{gradient}<path fill=\"url(#foil)\" d=\"{}\"/>\n", data(path))
            }
            Mark::Stroke(path, colour, width) => format!(
                "<path fill=\"none\" {} stroke-width=\"{width:.2}\" stroke-linecap=\"round\" stroke-linejoin=\"round\" d=\"{}\"/>\n",
                paint("stroke", *colour),
                data(path)
            ),
            Mark::Bitmap(pixmap, area) => image("png", &png::from_pixmap(pixmap), *area),
        };
    }
    Ok((svg + "</g>\n</svg>\n").into_bytes())
}

fn image(kind: &str, bytes: &[u8], Area { x, y, width, height }: Area) -> String {
    format!(
        "<image x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" preserveAspectRatio=\"none\" \
         xlink:href=\"data:image/{kind};base64,{}\"/>\n",
        to_base64(bytes)
    )
}

fn gradient(colours: [Colour; 2]) -> String {
    let [top, bottom] = colours.map(|colour| hex::encode(&colour.0[..3]));
    format!(
        "<linearGradient id=\"foil\" x2=\"0\" y2=\"1\"><stop stop-color=\"#{top}\"/><stop offset=\"1\" stop-color=\"#{bottom}\"/></linearGradient>\n"
    )
}

fn paint(attribute: &str, Colour([r, g, b, a]): Colour) -> String {
    let opacity = if a == 255 {
        String::new()
    } else {
        format!(" {attribute}-opacity=\"{:.2}\"", f32::from(a) / 255.0)
    };
    format!("{attribute}=\"#{}\"{opacity}", hex::encode([r, g, b]))
}

fn data(path: &Path) -> String {
    let segment = |segment| {
        let (letter, points) = match segment {
            PathSegment::MoveTo(to) => ('M', vec![to]),
            PathSegment::LineTo(to) => ('L', vec![to]),
            PathSegment::QuadTo(control, to) => ('Q', vec![control, to]),
            PathSegment::CubicTo(first, second, to) => ('C', vec![first, second, to]),
            PathSegment::Close => ('Z', Vec::new()),
        };
        format!(
            "{letter}{}",
            points
                .iter()
                .map(|at| format!("{:.1} {:.1}", at.x, at.y))
                .collect::<Vec<_>>()
                .join(" ")
        )
    };
    path.segments().map(segment).collect()
}
