use std::sync::Arc;

/// As much of a surface's look as previews and exports need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// May be empty.
    pub name: String,
    /// Linear red, green, blue and alpha.
    pub base_color: [f32; 4],
    /// An sRGB image that multiplies the colour, repeating outside 0..1.
    pub texture: Option<Arc<Image>>,
    /// What the product of the two alphas means.
    pub alpha_mode: AlphaMode,
}

/// What a [`Material`]'s alpha means, as in glTF.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing: the surface is solid.
    #[default]
    Opaque,
    /// The surface has holes where alpha is below this cutoff, and is solid elsewhere.
    Mask(f32),
    /// How much the surface hides of what is behind it.
    Blend,
}

/// An image as its file stores it, so that a game which draws nothing decodes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// May be empty.
    pub name: String,
    /// The whole PNG, JPEG or other file.
    pub bytes: Vec<u8>,
}

impl Image {
    /// The image whose file holds `bytes`.
    pub fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes }
    }
}

impl Material {
    /// An opaque material of one linear colour.
    pub fn new(name: impl Into<String>, base_color: [f32; 4]) -> Self {
        Self { name: name.into(), base_color, texture: None, alpha_mode: AlphaMode::Opaque }
    }

    /// Sets [`Material::texture`].
    #[must_use]
    pub fn with_texture(self, texture: impl Into<Option<Arc<Image>>>) -> Self {
        Self { texture: texture.into(), ..self }
    }

    /// Sets [`Material::alpha_mode`].
    #[must_use]
    pub fn with_alpha_mode(self, alpha_mode: AlphaMode) -> Self {
        Self { alpha_mode, ..self }
    }

    /// For a renderer that cuts and never blends: the texture's alpha below which there is a hole,
    /// or `None` if nothing shows at all.
    #[doc(hidden)]
    pub fn texel_cutoff(&self) -> Option<f32> {
        let alpha = self.base_color[3];
        match self.alpha_mode {
            AlphaMode::Mask(cutoff) if cutoff > 0.0 => (alpha >= cutoff).then(|| cutoff / alpha),
            AlphaMode::Opaque | AlphaMode::Mask(_) => Some(0.0),
            AlphaMode::Blend => (alpha > 0.0).then_some(0.5),
        }
    }
}

/// Opaque white.
impl Default for Material {
    fn default() -> Self {
        Self::new("", [1.0; 4])
    }
}

#[cfg(test)]
mod tests {
    use super::AlphaMode::*;
    use super::*;

    #[test]
    fn the_cutoff_allows_for_the_colours_own_alpha() {
        for (mode, alpha, cutoff) in [
            (Opaque, 0.0, Some(0.0)),
            (Mask(0.0), 0.0, Some(0.0)),
            (Mask(0.25), 0.5, Some(0.5)),
            (Mask(0.5), 0.5, Some(1.0)),
            (Mask(0.5), 0.4, None),
            (Blend, 0.1, Some(0.5)),
            (Blend, 0.0, None),
        ] {
            let material = Material::new("", [1.0, 1.0, 1.0, alpha]).with_alpha_mode(mode);
            assert_eq!(material.texel_cutoff(), cutoff, "{mode:?} at {alpha}");
        }
    }
}
