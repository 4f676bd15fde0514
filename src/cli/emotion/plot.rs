//! A row of charts for each character.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::ops::Range;

use mentalis::Value;
use mentalis::emotion::{Feeling, Psyche, Quantity};
use plotters::coord::Shift;
use plotters::prelude::*;

const MOST_ROWS: usize = 24;
/// A longer run is sampled at even steps.
const MOST_POINTS: u32 = 1000;
const TITLES: [&str; 4] = ["mood", "trust in", "emotion towards", "desires"];
const CHART: (u32, u32) = (340, 330);
const LEGEND_HEIGHT: u32 = 72;
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which the colour-blind can tell apart, with grey for their yellow.
/// A chart shows no more series than this: those that move most.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(153, 153, 153),
];

type Points = Vec<(f64, f64)>;
/// By label.
type Chart = BTreeMap<String, Points>;

pub struct Plot {
    ticks: u32,
    rows: Vec<(String, [Chart; 4])>,
}

impl Plot {
    pub fn new(characters: usize, ticks: u32) -> io::Result<Self> {
        if characters > MOST_ROWS {
            let problem =
                format!("a plot holds at most {MOST_ROWS} agents; pick some with --agent");
            return Err(io::Error::other(problem));
        }
        Ok(Plot { ticks: ticks.max(1), rows: Vec::new() })
    }

    pub fn add(&mut self, tick: u32, psyche: &Psyche) {
        if tick == 0 {
            self.rows.push((psyche.name().into(), Default::default()));
        } else if !tick.is_multiple_of(self.ticks.div_ceil(MOST_POINTS)) && tick != self.ticks {
            return;
        }
        let Some((_, charts)) = self.rows.iter_mut().find(|row| row.0 == psyche.name()) else {
            return;
        };
        for (quantity, value) in psyche.readings() {
            let (chart, label) = match quantity {
                Quantity::Mood => (0, "mood"),
                Quantity::Feeling(Feeling::Happiness, _) => (0, "happiness"),
                Quantity::Feeling(Feeling::Sadness, _) => (0, "sadness"),
                Quantity::Feeling(Feeling::Fear, _) => (0, "fear"),
                Quantity::Feeling(Feeling::Anger, _) => (0, "anger"),
                Quantity::Trust(who) => (1, who),
                Quantity::Emotion(who) => (2, who),
                Quantity::Desire(desire) => (3, desire),
                _ => continue,
            };
            let points = charts[chart].entry(label.into()).or_default();
            // A value holds until the tick that changes it.
            if let Some(&(_, before)) = points.last().filter(|last| last.1 != value) {
                points.push((tick.into(), before));
            }
            if points.last().is_none_or(|last| last.1 != value) || tick == self.ticks {
                points.push((tick.into(), value));
            }
        }
    }

    pub fn svg(&self) -> Result<String, Box<dyn Error>> {
        let mut svg = String::new();
        let size = (CHART.0 * TITLES.len() as u32, CHART.1 * self.rows.len() as u32);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let areas = page.split_evenly((self.rows.len(), TITLES.len()));
        for ((name, charts), areas) in self.rows.iter().zip(areas.chunks(TITLES.len())) {
            for ((chart, title), area) in charts.iter().zip(TITLES).zip(areas) {
                self.draw(area, &format!("{}: {title}", shortened(name)), chart)?;
            }
        }
        page.present()?;
        drop((areas, page));
        Ok(svg)
    }

    fn draw(
        &self,
        area: &DrawingArea<SVGBackend<'_>, Shift>,
        title: &str,
        chart: &Chart,
    ) -> Result<(), Box<dyn Error>> {
        let mut series: Vec<_> = chart.iter().collect();
        series.sort_by(|a, b| movement(b.1).total_cmp(&movement(a.1)));
        series.truncate(COLOURS.len());
        series.sort_by_key(|(label, _)| (*label != "mood", *label));
        let title = match series.len() < chart.len() {
            true => format!("{title} ({} of {})", series.len(), chart.len()),
            false => title.into(),
        };
        let (upper, legend) = area.split_vertically(CHART.1 - LEGEND_HEIGHT);
        let mut axes = ChartBuilder::on(&upper)
            .caption(title, (FONT, 18))
            .margin(8)
            .margin_right(26)
            .x_label_area_size(34)
            .y_label_area_size(38)
            .build_cartesian_2d(0.0..f64::from(self.ticks), span_of(chart))?;
        (axes.configure_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.08)))
            .x_labels(6.min(self.ticks as usize + 1))
            .y_labels(7)
            .x_label_formatter(&|tick| format!("{tick}"))
            .label_style((FONT, 14))
            .x_desc("tick")
            .draw()?;
        for (at, ((label, points), colour)) in series.into_iter().zip(COLOURS).enumerate() {
            let style = colour.stroke_width(2);
            axes.draw_series(LineSeries::new(points.iter().copied(), style))?;
            let (x, y) = (20 + 160 * (at as i32 % 2), 6 + 16 * (at as i32 / 2));
            legend.draw(&PathElement::new([(x, y), (x + 14, y)], style))?;
            legend.draw(&Text::new(shortened(label), (x + 19, y - 5), (FONT, 14)))?;
        }
        Ok(())
    }
}

/// The tenths that hold every value and the neutral 0.5.
fn span_of(chart: &Chart) -> Range<f64> {
    let values = || chart.values().flatten().map(|point| 10.0 * point.1);
    values().fold(4.0, f64::min).floor() / 10.0..values().fold(6.0, f64::max).ceil() / 10.0
}

fn movement(points: &Points) -> f64 {
    points.windows(2).map(|pair| (pair[1].1 - pair[0].1).abs()).sum()
}

/// On one line, and narrow enough for the legend.
fn shortened(label: &str) -> String {
    let label = Value::from(label).to_string();
    match label.char_indices().nth(21) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}
