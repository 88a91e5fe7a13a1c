//! The two shapes that a card comes in, in design units.

use serde::{Deserialize, Serialize};

use crate::draw::mark::Area;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sheet {
    Card,
    /// A link preview.
    #[serde(rename = "og")]
    Preview,
}

impl Sheet {
    pub(super) const fn page(self) -> Area {
        match self {
            Self::Card => Area::new(0.0, 0.0, 900.0, 1260.0),
            Self::Preview => Area::new(0.0, 0.0, 1200.0, 630.0),
        }
    }

    /// The size in pixels at a width.
    pub(super) fn pixels(self, width: u32) -> (u32, u32) {
        (width, (self.page().height * width as f32 / self.page().width).round() as u32)
    }
}
