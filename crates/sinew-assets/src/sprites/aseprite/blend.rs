//! Layer blend modes, by the formulas of W3C's Compositing and Blending, on sRGB values.

use std::array::from_fn;

use super::Rgba;

type Rgb = [f32; 3];

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Normal,
    /// Mixes each channel below with the same one above.
    Channels(fn(f32, f32) -> f32),
    /// Mixes the whole colour below with the one above.
    Colors(fn(Rgb, Rgb) -> Rgb),
}

impl Mode {
    pub(super) fn from_number(number: u16) -> Option<Self> {
        Some(match number {
            0 => Self::Normal,
            1 => Self::Channels(multiply),
            2 => Self::Channels(screen),
            3 => Self::Channels(overlay),
            4 => Self::Channels(f32::min),
            5 => Self::Channels(f32::max),
            6 => Self::Channels(dodge),
            7 => Self::Channels(burn),
            8 => Self::Channels(hard_light),
            9 => Self::Channels(soft_light),
            10 => Self::Channels(|below, above| (below - above).abs()),
            11 => Self::Channels(exclusion),
            12 => Self::Colors(|below, above| lit_like(saturated_like(above, below), below)),
            13 => Self::Colors(|below, above| lit_like(saturated_like(below, above), below)),
            14 => Self::Colors(|below, above| lit_like(above, below)),
            15 => Self::Colors(lit_like),
            16 => Self::Channels(|below, above| (below + above).min(1.0)),
            17 => Self::Channels(|below, above| (below - above).max(0.0)),
            18 => Self::Channels(divide),
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn over(self, below: Rgba, above: Rgba, opacity: f32) -> Rgba {
        match (self, above[3]) {
            _ if above[3] == 0 || opacity == 0.0 => below,
            (Self::Normal, 255) if opacity == 1.0 => above,
            _ => self.mix(below, above, opacity),
        }
    }

    fn mix(self, below: Rgba, above: Rgba, opacity: f32) -> Rgba {
        let split = |color: Rgba| -> (Rgb, f32) {
            (from_fn(|channel| f32::from(color[channel]) / 255.0), f32::from(color[3]) / 255.0)
        };
        let ((below, below_alpha), (above, above_alpha)) = (split(below), split(above));
        let mixed = match self {
            Self::Normal => above,
            Self::Channels(mix) => from_fn(|channel| mix(below[channel], above[channel])),
            Self::Colors(mix) => mix(below, above),
        };
        let cover = above_alpha * opacity;
        let alpha = screen(below_alpha, cover);
        let [red, green, blue] = from_fn(|channel| {
            let source = above[channel] + (mixed[channel] - above[channel]) * below_alpha;
            below[channel] + (source - below[channel]) * cover / alpha
        });
        [red, green, blue, alpha].map(|value| (value * 255.0 + 0.5) as u8)
    }
}

fn multiply(below: f32, above: f32) -> f32 {
    below * above
}

fn screen(below: f32, above: f32) -> f32 {
    below + above - below * above
}

fn exclusion(below: f32, above: f32) -> f32 {
    below + above - 2.0 * below * above
}

fn overlay(below: f32, above: f32) -> f32 {
    hard_light(above, below)
}

fn divide(below: f32, above: f32) -> f32 {
    if below == 0.0 { 0.0 } else { (below / above).min(1.0) }
}

fn dodge(below: f32, above: f32) -> f32 {
    divide(below, 1.0 - above)
}

fn burn(below: f32, above: f32) -> f32 {
    1.0 - divide(1.0 - below, above)
}

fn hard_light(below: f32, above: f32) -> f32 {
    if above <= 0.5 { multiply(below, 2.0 * above) } else { screen(below, 2.0 * above - 1.0) }
}

fn soft_light(below: f32, above: f32) -> f32 {
    let reach = match below {
        _ if above <= 0.5 => below * (1.0 - below),
        ..=0.25 => ((16.0 * below - 12.0) * below + 3.0) * below,
        _ => below.sqrt() - below,
    };
    below + (2.0 * above - 1.0) * reach
}

/// The least and the greatest channel.
fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturated_like(color: Rgb, other: Rgb) -> Rgb {
    let ((low, high), (least, most)) = (extremes(color), extremes(other));
    color.map(|channel| divide(channel - low, high - low) * (most - least))
}

/// `color` at the luminosity of `other`, made greyer as far as it must be to stay in range.
fn lit_like(color: Rgb, other: Rgb) -> Rgb {
    let luminosity = |[red, green, blue]: Rgb| 0.3 * red + 0.59 * green + 0.11 * blue;
    let (tint, light) = (color.map(|channel| channel - luminosity(color)), luminosity(other));
    let (low, high) = extremes(tint);
    let room = divide(light, low.abs()).min(divide(1.0 - light, high.abs()));
    tint.map(|channel| light + channel * room)
}
