//! Means, confidence intervals and the analysis of variance.

use statrs::distribution::{ContinuousCDF, FisherSnedecor, StudentsT};

/// Whole numbers, summed exactly.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    pub size: u64,
    sum: u128,
    sum_of_squares: u128,
}

impl Sample {
    pub fn add(&mut self, value: u32) {
        self.size += 1;
        self.sum += u128::from(value);
        self.sum_of_squares += u128::from(value).pow(2);
    }

    pub fn mean(self) -> Option<f64> {
        (self.size > 0).then(|| self.sum as f64 / self.size as f64)
    }

    /// The sum of squared distances from the mean.
    fn scatter(self) -> f64 {
        (u128::from(self.size) * self.sum_of_squares - self.sum.pow(2)) as f64 / self.size as f64
    }

    pub fn deviation(self) -> Option<f64> {
        (self.size > 1).then(|| (self.scatter() / (self.size - 1) as f64).sqrt())
    }

    /// Half the width of the mean's 95% confidence interval.
    pub fn margin(self) -> Option<f64> {
        let size = self.size as f64;
        let t = StudentsT::new(0.0, 1.0, size - 1.0).ok()?.inverse_cdf(0.975);
        Some(t * self.deviation()? / size.sqrt())
    }

    /// The p-value of a one-way ANOVA of two groups. There is none if no value differs from another.
    pub fn anova(self, other: Sample) -> Option<f64> {
        let (own_size, other_size) = (self.size as f64, other.size as f64);
        let gap = self.mean()? - other.mean()?;
        let between = gap * gap * own_size * other_size / (own_size + other_size);
        let freedom = own_size + other_size - 2.0;
        let f = between / ((self.scatter() + other.scatter()) / freedom);
        let distribution = FisherSnedecor::new(1.0, freedom).ok()?;
        (!f.is_nan()).then(|| distribution.sf(f))
    }
}
