//! Reading the frames of a stranger's video: with ffmpeg, or from a caller that decoded them.

#[cfg(feature = "mp4")]
mod with_ffmpeg;

use crate::Result;
use crate::draw::scene::Pixels;

/// How far a video was read.
pub enum Played {
    Whole,
    /// The video has more frames than the caller decoded.
    Partly,
    /// With the decoder's complaint.
    Unreadable(String),
    NoDecoder,
}

/// A video that the caller decoded, as a browser can.
pub trait DecodedVideo: Send + Sync {
    /// Passes each frame and its number to `take`, for as long as `take` returns true. A long video
    /// may be checked in parts, so the first number need not be 0.
    fn play(&self, take: &mut dyn FnMut(usize, Pixels<'_>) -> bool) -> Played;

    /// Whether it has one track of pictures, and no sound or subtitles.
    fn is_picture_alone(&self) -> bool;
}

/// Where a video's frames come from. The default is ffmpeg.
#[derive(Clone, Copy, Default)]
pub struct Player<'a>(pub Option<&'a dyn DecodedVideo>);

#[cfg_attr(not(feature = "mp4"), allow(unused_variables))]
impl Player<'_> {
    /// Passes each frame of one of our own MP4s to `take`, and stops at the first error. `size` is
    /// that of the card.
    pub fn each_frame(
        self,
        mp4: &[u8],
        (width, height): (u32, u32),
        take: &mut (dyn FnMut(usize, Pixels<'_>) -> Result<()> + Send),
    ) -> Result<Played> {
        // H.264 halves the colour planes, so an odd side has gained a pixel.
        let size = (width.next_multiple_of(2), height.next_multiple_of(2));
        match self.0 {
            Some(video) => {
                let (mut outcome, mut fits) = (Ok(()), true);
                let played = video.play(&mut |number, frame| {
                    fits = (frame.width as u32, frame.height() as u32) == size;
                    if fits {
                        outcome = take(number, frame);
                    }
                    fits && outcome.is_ok()
                });
                outcome.map(|()| {
                    if fits { played } else { Played::Unreadable("it has another size".into()) }
                })
            }
            #[cfg(feature = "mp4")]
            None => {
                let mut numbers = 0..;
                with_ffmpeg::each_frame(mp4, size, |rgba| {
                    let frame = Pixels { width: size.0 as usize, pixels: rgba.as_chunks().0 };
                    take(numbers.next().unwrap_or_default(), frame)
                })
            }
            #[cfg(not(feature = "mp4"))]
            None => Ok(Played::NoDecoder),
        }
    }

    /// Passes each frame of a video of any size to `take`, for as long as `take` returns true.
    pub fn each_picture(
        self,
        video: &[u8],
        take: &mut (dyn FnMut(Pixels<'_>) -> bool + Send),
    ) -> Result<Played> {
        match self.0 {
            Some(video) => Ok(video.play(&mut |_, frame| take(frame))),
            #[cfg(feature = "mp4")]
            None => with_ffmpeg::each_picture(video, take),
            #[cfg(not(feature = "mp4"))]
            None => Ok(Played::NoDecoder),
        }
    }

    /// Whether a video has one track of pictures, and no sound, subtitles or other pictures.
    pub fn is_picture_alone(self, video: &[u8]) -> bool {
        match self.0 {
            Some(video) => video.is_picture_alone(),
            #[cfg(feature = "mp4")]
            None => with_ffmpeg::is_picture_alone(video),
            #[cfg(not(feature = "mp4"))]
            None => false,
        }
    }
}
