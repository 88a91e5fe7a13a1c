//! What is fixed on top of the card: the rims of the tab, the nameplate and the mount, the
//! jewels, and the raised letters of the name.

use super::{LAMP, Material, SWEEP, Uniform, Vector, dot, outward, scaled};
use crate::Tier;
use crate::design::foil::shape::{DIVIDER, Mount, THICKNESS, inside_plate};
use crate::design::foil::surface::{Finish, Surface, Texel};
use crate::draw::distance::inside;
use crate::draw::lanes::{Floats, all, hash, pick};
use crate::draw::mark::Area;
use crate::draw::math::{Real, angle, cos, length, nearest_whole, ramp, sin};

/// A stone or a stud, in its setting.
#[derive(Clone, Copy)]
pub(in crate::design::foil) struct Jewel {
    pub(in crate::design::foil) centre: Uniform,
    radius: f32,
}

impl Jewel {
    pub(in crate::design::foil) fn area(&self) -> Area {
        Area::new(self.centre.0, self.centre.1, 0.0, 0.0).grown(self.radius + 10.0)
    }
}

impl Material {
    /// How far a rim's shadow reaches.
    pub(in crate::design::foil) const RIM_SHADOW: f32 = 22.0;

    /// A rail just within an outline, and its shadow on both sides.
    fn rim(
        &self,
        inside: impl Fn(Floats, Floats) -> Floats,
        width: f32,
        x: Floats,
        y: Floats,
    ) -> Surface {
        let here = inside(x, y);
        Surface::only(here.within(-Self::RIM_SHADOW, width + 5.0), || {
            let near = ramp(-Self::RIM_SHADOW, 0.0, here).min(ramp(width + 5.0, width - 1.0, here));
            Surface::default()
                .shadowed(0.7 * near * near * near)
                .with(self.edge(here.min(width - here)), || {
                    self.rail(here / width, outward(&inside, x, y, here), x, y)
                })
        })
    }

    pub(in crate::design::foil) fn tab_rim(&self, x: Floats, y: Floats) -> Surface {
        let tab = self.shape.tab;
        // The rim's shadow must not dim the name below the tab.
        Surface::only(!y.above(tab.bottom() + 1.0 / self.scale), || {
            self.rim(|x, y| inside_plate(tab, x, y), 5.5, x, y)
        })
    }

    /// The nameplate's rim, with more chevrons at each end as the tier rises. The chevrons stay
    /// clear of a heading that is `heading_width` wide.
    pub(in crate::design::foil) fn nameplate(
        &self,
        plate: Area,
        heading_width: f32,
        x: Floats,
        y: Floats,
    ) -> Surface {
        Surface::only(!inside_plate(self.shape.tab, x, y).above(2.5), || {
            Surface::either(
                inside_plate(plate, x, y).below(15.0),
                || self.rim(|x, y| inside_plate(plate, x, y), 7.5, x, y),
                || self.plate_ends(plate, heading_width, x, y),
            )
        })
    }

    fn plate_ends(&self, plate: Area, heading_width: f32, x: Floats, y: Floats) -> Surface {
        const PITCH: f32 = 21.0;
        let (middle_x, middle_y) = plate.centre();
        if self.tier == Tier::Common {
            return self.button((plate.width / 2.0 - 62.0 - (x - middle_x).abs(), y - middle_y));
        }
        let room = (plate.width - heading_width) / 2.0 - 84.0;
        let count = f32::from(self.tier.level().saturating_sub(1)).min((room / PITCH).floor());
        let from_end =
            plate.width / 2.0 - (x - middle_x).abs() - (y - middle_y).abs() * 0.55 - 22.0;
        let index = nearest_whole(from_end / PITCH);
        // Each chevron is shorter than the last, and tapers to its tips.
        let taper = 1.0 - (y - middle_y).abs() / (64.0 - 9.0 * index);
        let off = from_end - index * PITCH;
        Surface::default().with(
            pick(index.within(1.0, count + 1.0), self.edge(6.5 * taper - off.abs()), 0.0),
            || {
                let side = self.edge(off) * 2.0 - 1.0;
                self.metal(
                    Finish::Trim,
                    0.84 - 0.04 * index,
                    (0.5 * side * (middle_x - x).signum(), 0.0.into()),
                    x,
                    y,
                )
            },
        )
    }

    /// A button with four holes, at an offset from its middle.
    fn button(&self, offset: Vector) -> Surface {
        const RADIUS: f32 = 20.0;
        let distance = length(offset.0, offset.1);
        let hole = self.edge(2.6 - length(offset.0.abs() - 4.6, offset.1.abs() - 4.6));
        let groove = self.edge(1.1 - (distance - 14.5).abs());
        let shade = (0.74 - 0.006 * offset.1 - 0.18 * groove) * (1.0 - 0.8 * hole);
        Surface::default()
            .shadowed(0.6 * ramp(RADIUS + 5.0, RADIUS - 2.0, length(offset.0, offset.1 - 2.0)))
            .with(self.edge(RADIUS - distance), || Texel::new(Finish::Body, shade, 0.0, (0.0, 0.0)))
    }

    /// A thin rim around the QR code's plate. The plate itself is left untouched.
    pub(in crate::design::foil) fn qr_rim(&self, plate: Area, x: Floats, y: Floats) -> Surface {
        const WIDTH: f32 = 5.0;
        let inside = |x: Floats, y| inside(plate.grown(WIDTH + 1.5), 12.0 + WIDTH + 1.5, x, y);
        let here = inside(x, y);
        Surface::default().with(self.edge(here.min(WIDTH - here)), || {
            self.rail(here / WIDTH, outward(inside, x, y, here), x, y)
        })
    }

    /// A fluted band under the top of the frame, whose ends curve down into the corners. The band
    /// lets a head overlap the frame without touching the card's edge.
    pub(in crate::design::foil) fn arch(&self, x: Floats, y: Floats) -> Surface {
        let art = self.shape.art().grown(8.0);
        let area = Area { y: art.y + 38.0, ..art };
        let is_chamfered = self.tier == Tier::Epic;
        let opening = Mount {
            area,
            corner: art.width * if is_chamfered { 0.09 } else { 0.15 },
            is_chamfered,
        };
        let within = opening.inside(x, y);
        let out = || outward(|x, y| opening.inside(x, y), x, y, within);
        let rail = || {
            let near = ramp(20.0, 5.0, within);
            Surface::default()
                .shadowed(0.7 * near * near)
                .with(self.edge(6.0 - within), || self.rail(within / 6.0, out(), x, y))
        };
        Surface::either(within.above(0.0), rail, || {
            Surface::from(self.flutes(art, x))
                .shadowed(0.6 * ramp(-4.0, 0.0, within))
                .with(self.edge(within), || self.rail(0.0.into(), out(), x, y))
        })
    }

    fn flutes(&self, art: Area, x: Floats) -> Texel {
        let flute = sin((x - art.centre().0) / 13.0) * self.detail;
        let (finish, shade) =
            if self.tier == Tier::Epic { (Finish::Body, 0.36) } else { (Finish::Trim, 0.4) };
        match self.tier {
            Tier::Mythical => Texel::new(
                Finish::Body,
                0.3 + 0.16 * flute,
                0.1 + (x - art.centre().0).abs() / 800.0,
                (0.0, 0.0),
            ),
            _ => Texel::new(finish, shade + 0.15 * flute, 0.5, (0.0, 0.0)),
        }
    }

    /// On a link preview, the bar between the portrait and the text.
    pub(in crate::design::foil) fn divider(&self, x: Floats, y: Floats) -> Surface {
        let side = pick(x.below(DIVIDER), 1.0, -1.0);
        self.rim(|x, _| (x - DIVIDER) * side + 5.0, 10.0, x, y)
    }

    pub(in crate::design::foil) fn mount_rim(&self, mount: Mount, x: Floats, y: Floats) -> Surface {
        self.rim(|x, y| mount.inside(x, y) + 7.0, 9.0, x, y)
    }

    /// The card's jewels. Tiers below Rare have none, and the jewels grow as the tier rises.
    pub(in crate::design::foil) fn jewels(&self) -> Vec<Jewel> {
        let radius = match self.tier {
            Tier::Ungraded | Tier::Common => return Vec::new(),
            Tier::Rare => 8.0,
            Tier::Epic => 12.0,
            Tier::Legendary => 15.0,
            Tier::Mythical => 18.0,
        };
        let corners = self
            .shape
            .sheet
            .page()
            .grown(-THICKNESS / 2.0 - 0.2 * self.shape.corner_radius() - 3.0);
        let mut centres = vec![
            (corners.x, corners.y),
            (corners.right(), corners.y),
            (corners.x, corners.bottom()),
            (corners.right(), corners.bottom()),
        ];
        if let Some(plate) = self.shape.nameplate {
            centres.extend([plate.x + 10.0, plate.right() - 10.0].map(|x| (x, plate.centre().1)));
        }
        centres.into_iter().map(|centre| Jewel { centre, radius }).collect()
    }

    /// An eight-sided stone with a flat table, or for Rare a plain stud.
    pub(in crate::design::foil) fn jewel(&self, jewel: Jewel, x: Floats, y: Floats) -> Surface {
        const SETTING: f32 = 4.5;
        let offset = (x - jewel.centre.0, y - jewel.centre.1);
        let distance = length(offset.0, offset.1).max(0.01);
        let shadow = Surface::default()
            .shadowed(0.75 * ramp(SETTING + 4.0, SETTING - 1.0, distance - jewel.radius));
        if self.tier == Tier::Rare {
            let dome = || self.metal(Finish::Trim, 0.8, scaled(offset, 1.0 / 11.0), x, y);
            return shadow.with(self.edge(jewel.radius + 3.0 - distance), dome);
        }
        let side = (angle(offset.0, offset.1) * 8.0).round() & all(7);
        let normal = (cos(Floats::of(side) / 8.0), sin(Floats::of(side) / 8.0));
        let reach = dot(offset, normal);
        let table = self.edge(jewel.radius * 0.52 - reach);
        shadow
            .with(self.edge(jewel.radius + SETTING - reach), || {
                self.rail(1.0 - (reach - jewel.radius) / SETTING, normal, x, y)
            })
            .with(self.edge(jewel.radius - reach), || {
                let shade = 0.66 + 0.3 * dot(normal, LAMP);
                Texel::new(Finish::Jewel, shade, hash(side, 5, self.seed), scaled(normal, 0.3))
            })
            .with(table, || {
                let lit = dot(offset, LAMP) / jewel.radius;
                Texel::new(Finish::Jewel, 0.8 - 0.3 * lit, 0.1 + 0.2 * lit, SWEEP)
            })
    }

    /// `cover` gives how much of a point the letters cover.
    pub(in crate::design::foil) fn letters(
        &self,
        name: Area,
        cover: impl Fn(Floats, Floats) -> Floats,
        x: Floats,
        y: Floats,
    ) -> Surface {
        const BEVEL: f32 = 2.0;
        let towards_lamp = cover(x + LAMP.0 * BEVEL, y + LAMP.1 * BEVEL);
        Surface::default().shadowed(0.8 * cover(x - 1.0, y - 3.5)).with(cover(x, y), || {
            let bevel = cover(x - LAMP.0 * BEVEL, y - LAMP.1 * BEVEL) - towards_lamp;
            let down = ramp(name.y, name.bottom(), y);
            let angle = (x - name.centre().0 + 0.6 * (y - name.centre().1)) / 420.0 + 0.08;
            Texel::new(Finish::Letters, 0.95 - 0.7 * down + 0.6 * bevel, angle, SWEEP)
        })
    }
}
