pub fn compare() -> crate::Outcome {
    Err("this benchmark is not built yet".into())
}
