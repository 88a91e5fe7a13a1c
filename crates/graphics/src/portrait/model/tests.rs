use super::{FACE_DETECTION, SEGMENTATION};
use crate::portrait::tests::fixture;

fn input(step: usize, scale: impl Fn(f32) -> f32) -> Vec<f32> {
    let picture = image::load_from_memory(&fixture("model-input.png")).unwrap().into_rgb8();
    let pixels = picture.rows().step_by(step).flat_map(|row| row.step_by(step));
    pixels.flat_map(|pixel| pixel.0).map(|level| scale(f32::from(level) / 255.0)).collect()
}

fn largest_difference(ours: &[f32], recording: &str) -> f32 {
    let recorded = fixture(recording);
    assert_eq!(ours.len() * 4, recorded.len());
    assert!(ours.iter().all(|value| value.is_finite()));
    let recorded = recorded.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let largest = ours.iter().zip(recorded).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    println!("{recording}: at most {largest} from LiteRT");
    largest
}

#[test]
fn face_detection_agrees_with_litert() {
    let outputs = FACE_DETECTION.run(input(2, |share| share * 2.0 - 1.0));
    assert!(outputs[1].iter().any(|&logit| logit > 1.0), "the input has a face");
    assert!(largest_difference(&outputs.concat(), "face-detection.f32") < 1e-3);
}

#[test]
fn segmentation_agrees_with_litert() {
    let outputs = SEGMENTATION.run(input(1, |share| share));
    let sampled: Vec<f32> = outputs[0].iter().copied().step_by(5).collect();
    assert!(sampled.iter().filter(|&&value| value > 0.9).count() > 3000, "the input has a person");
    assert!(largest_difference(&sampled, "segmentation.f32") < 1e-5);
}
