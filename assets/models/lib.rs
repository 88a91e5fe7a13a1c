//! The two TensorFlow Lite models with which `openagent` frames a face and cuts it out.

pub const FACE_DETECTION: &[u8] = include_bytes!("face_detection_short_range.tflite");
pub const SEGMENTATION: &[u8] = include_bytes!("selfie_segmentation.tflite");
