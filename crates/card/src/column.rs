//! Stacking blocks of text from the bottom up, around the QR code.

use crate::draw::mark::Area;

const QR_GAP: f32 = 26.0;

/// The column that blocks are stacked in.
pub(super) struct Column {
    pub(super) left: f32,
    pub(super) right: f32,
    /// The top of the last block.
    pub(super) cursor: f32,
    pub(super) qr: Option<Area>,
}

impl Column {
    /// The room above the cursor, which is narrower beside the QR code.
    pub(super) fn row(&self) -> Area {
        let beside = self.qr.filter(|qr| self.cursor > qr.y - 12.0);
        Area::new(
            self.left,
            self.cursor,
            beside.map_or(self.right, |qr| qr.x - QR_GAP) - self.left,
            0.0,
        )
    }

    pub(super) fn take(&mut self, height: f32, gap_above: f32) -> Area {
        let area = Area { y: self.cursor - height, height, ..self.row() };
        self.cursor = area.y - gap_above;
        area
    }
}
