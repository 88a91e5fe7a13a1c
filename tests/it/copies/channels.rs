//! The ways in which a card reaches people, played by ImageMagick and ffmpeg.

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    Resized,
    Smallest,
    Recompressed,
    Screenshot,
    PhotographOfScreen,
    PhotographOfPrint,
    FlatFrame,
    TiltedFrame,
    Video,
    LinkPreview,
}

use Channel::*;

impl Channel {
    pub const ALL: [Self; 10] = [
        Resized,
        Smallest,
        Recompressed,
        Screenshot,
        PhotographOfScreen,
        PhotographOfPrint,
        FlatFrame,
        TiltedFrame,
        Video,
        LinkPreview,
    ];

    /// The extension of the card that goes in, and the flags that `card` draws it with.
    pub fn card(self, random: &mut Rng) -> (&'static str, String) {
        let frames = format!("--frames {}", random.u32(5..12));
        match self {
            FlatFrame => (random.choice(["gif", "apng"]).unwrap(), frames),
            TiltedFrame | Video => ("mp4", format!("{frames} --fps 10 --tilt")),
            LinkPreview => ("png", "--og".to_owned()),
            _ => ("png", String::new()),
        }
    }

    /// The extension of the copy, and the commands that make the copy `OUT` of the card `IN`. They
    /// may use files whose names start with `TEMP`, and the font `text.ttf`.
    pub fn commands(self, random: &mut Rng) -> (&'static str, Vec<String>) {
        let filter = random.choice(["Lanczos", "Mitchell", "Triangle", "Catrom"]).unwrap();
        let page = random.choice(["white", "black", "rgb(21,32,43)"]).unwrap();
        let resize =
            |width: u32| format!("-background {page} -flatten -filter {filter} -resize {width}");
        let jpeg = |quality: u32| format!("-strip -sampling-factor 4:2:0 -quality {quality} OUT");
        let (width, quality) = (random.u32(400..=1080), random.u32(60..=90));
        let commands = match self {
            Resized => vec![format!("convert IN {} {}", resize(width), jpeg(quality))],
            Smallest => vec![format!("convert IN {} {}", resize(400), jpeg(quality))],
            LinkPreview => vec![format!("convert IN {} {}", resize(width.max(540)), jpeg(quality))],
            Recompressed => vec![
                format!("convert IN {} -quality 75 TEMP.webp", resize(width.max(600))),
                format!("convert TEMP.webp -resize 85% -unsharp 0x0.7+0.6 {}", jpeg(quality)),
            ],
            Screenshot => {
                let width = width.min(1040);
                let (x, y) = (random.u32(0..=1080 - width), random.u32(0..=2400 - width * 7 / 5));
                let words = "Look at this agent that I was sent today, and its card\\n".repeat(44);
                let text =
                    format!("-fill gray50 -font text.ttf -pointsize 38 -annotate +30+60 '{words}'");
                let card = format!("( IN {} ) -geometry +{x}+{y} -composite", resize(width));
                vec![format!("convert -size 1080x2400 xc:{page} {text} {card} {}", jpeg(90))]
            }
            PhotographOfScreen | PhotographOfPrint => {
                vec![format!("convert IN {} {}", self.photograph(random), jpeg(85))]
            }
            FlatFrame | TiltedFrame => vec![
                format!(
                    "ffmpeg -v error -i IN -vf select=gte(n\\\\,{}) -frames:v 1 TEMP.png",
                    random.u32(0..5)
                ),
                format!("convert TEMP.png {} {}", resize(width.min(720)), jpeg(quality)),
            ],
            Video => {
                let (width, crf) = (width.clamp(480, 720) / 2 * 2, random.u32(21..=28));
                vec![format!(
                    "ffmpeg -v error -i IN -vf scale={width}:-2 -preset fast -crf {crf} OUT"
                )]
            }
        };
        (if self == Video { "mp4" } else { "jpg" }, commands)
    }

    /// Perspective, a turn, a lens, shading, a tint, a tone curve, blur and noise, at 1200×1600.
    fn photograph(self, random: &mut Rng) -> String {
        let mut between = |least: f32, most: f32| least + (most - least) * random.f32();
        let (size, (sine, cosine)) = (between(0.72, 0.98), between(-0.17, 0.17).sin_cos());
        let corners = [(0.0, 0.0), (900.0, 0.0), (900.0, 1260.0), (0.0, 1260.0)].map(|(x, y)| {
            let across = (x - 450.0) * size + between(-45.0, 45.0);
            let down = (y - 630.0) * size + between(-45.0, 45.0);
            let (u, v) = (across * cosine - down * sine, across * sine + down * cosine);
            format!("{x},{y} {},{}", 600.0 + u, 800.0 + v)
        });
        let (ground, surface) = match self {
            // A screen's pixels beat against the camera's.
            PhotographOfScreen => ("rgb(16,16,20)", "( -size 900x1260 pattern:vertical3 +level 88%,100% ) -compose multiply -composite -compose over".to_owned()),
            // Ink is paler than a screen, and never quite black.
            _ => ("rgb(185,162,132)", format!("-modulate 100,{} +level {}%,94%", between(75.0, 100.0), between(4.0, 12.0))),
        };
        let shading = format!(
            "( -size 12x16 xc: -sparse-color barycentric '{},0 gray({}%) 6,16 white' -resize 1200x1600! )",
            between(0.0, 12.0),
            between(70.0, 95.0)
        );
        format!(
            "-background {ground} -flatten {surface} -virtual-pixel background -filter point \
             -interpolate catrom -define distort:viewport=1200x1600+0+0 -distort Perspective '{}' \
             -distort Barrel '0 {} 0' -filter Triangle {shading} -compose multiply -composite \
             -color-matrix '{} 0 0 0 1 0 0 0 {}' -gamma {} -blur 0x{} \
             -seed {} -attenuate {} +noise Gaussian",
            corners.join(" "),
            between(-0.006, 0.006),
            between(0.88, 1.08),
            between(0.85, 1.1),
            between(0.88, 1.2),
            between(0.6, 1.4),
            between(0.0, 9999.0) as u32,
            between(0.1, 0.4),
        )
    }
}
