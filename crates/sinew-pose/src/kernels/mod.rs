//! The per-frame arithmetic, generic over the SIMD instruction set.
//!
//! A function that takes a [`Level`](fearless_simd::Level) is an entry point, compiled once for
//! each instruction set. What it calls is `#[inline(always)]`, so that it is compiled inside the
//! [`dispatch!`] that enables the instructions; for the same reason loops stand in for iterator
//! adapters. Lanes never mix and nothing is fused, so every instruction set gives equal bits.

pub(crate) mod batch;
pub(crate) mod blend;
pub(crate) mod hierarchy;
mod morphs;
mod overlay;
pub(crate) mod sample;
mod shuffle;
pub(crate) mod skin;
mod wide;

/// Runs `$body` with AVX2 where there is any, and otherwise with SSE2. The kernels are eight wide,
/// so copies for SSE4.2 and AVX-512 would double build time and code size for little.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {
        match ($level, $level.as_avx2(), $level.as_sse2()) {
            #[cfg(test)]
            (fearless_simd::Level::Fallback($simd), ..) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            (_, Some($simd), _) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            (_, _, Some($simd)) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            _ => unreachable!("every x86-64 processor has SSE2"),
        }
    };
}

#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;
