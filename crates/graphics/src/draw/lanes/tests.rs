use super::*;
use crate::draw::{mark, math};

#[test]
fn each_lane_has_the_bits_of_a_lone_number() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        // Quarters are among them, where rounding has to choose.
        let mut number = |_| match random.bool() {
            true => (random.f32() - 0.5) * 3000.0,
            false => random.i32(-40..40) as f32 / 4.0,
        };
        let (x, y) = (Floats::from_fn(&mut number), Floats::from_fn(&mut number));
        let same = |lanes: Floats, alone: &dyn Fn(f32, f32) -> f32| {
            let expected = Floats::from_fn(|lane| alone(x.to_array()[lane], y.to_array()[lane]));
            assert_eq!(lanes.to_array().map(f32::to_bits), expected.to_array().map(f32::to_bits));
        };
        same(Floats::of(x.round()), &|x, _| math::round(x) as f32);
        same(Floats::of(x.floor()), &|x, _| x.floor());
        same(math::angle(x, y), &math::angle);
        same(math::length(x, y), &math::length);
        same(math::cos(x), &|x, _| math::cos(x));
        same(ease(-3.0, 700.0, x), &|x, _| ease(-3.0, 700.0, x));
        same(hash(x.round(), y.round(), 9), &|x, y| math::hash(math::round(x), math::round(y), 9));
        same(noise(x, 3, 9), &|x, _| math::noise(x, 3, 9));
    }
}

#[test]
fn runs_blend_as_lone_pixels_do() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let mut level = || [0, 255, random.u8(..)][random.usize(..3)];
        let [a, b] = [(); 2].map(|()| [(); LANES].map(|()| [(); 4].map(|()| level())));
        let shares = [(); LANES].map(|()| level());
        let (top, under) = (pixels::load(&a), pixels::load(&b));
        let share = Ints::from_array(shares.map(i32::from));
        let same = |found: Ints, alone: &dyn Fn(usize) -> [u8; 4]| {
            assert_eq!(pixels::to_run(found), std::array::from_fn(alone));
        };
        same(pixels::over(top, under), &|i| mark::over(a[i], b[i]));
        same(pixels::dimmed(top, share), &|i| mark::dimmed(a[i], shares[i]));
        same(pixels::blended(top, under, share + 1), &|i| {
            mark::blended(a[i], b[i], u32::from(shares[i]) + 1)
        });
    }
}

#[test]
fn a_row_of_any_length_is_reached_to_its_end() {
    for length in 0..20 {
        let mut row = vec![[1, 0, 0, 255]; length];
        pixels::update(&mut row, |first, run| run + counting(first));
        assert!((1..).zip(&row).all(|(red, pixel)| *pixel == [red, 0, 0, 255]));
        crate::draw::simd::lay(&vec![[0, 9, 0, 255]; length], &mut row);
        assert_eq!(row, vec![[0, 9, 0, 255]; length]);
    }
}
