//! Linear and kernel embeddings that map new points: PCA, KPCA, LPP, OLPP, LLTSA, KLPP, LGPE and LDA.
//!
//! [`Settings::fit`] learns an [`Embedding`] from a matrix with a row per sample. Features are
//! centred but not standardised. Fits are deterministic and run on the calling thread.
//!
//! ```
//! use manifold::faer::Mat;
//! use manifold::{Method, Settings};
//!
//! // Even rows lie near the origin and odd rows near (5, 5, 5).
//! let x = Mat::from_fn(60, 3, |i, j| 5.0 * (i % 2) as f64 + ((i * (j + 2)) as f64).sin());
//! let embedding = Settings { dimensions: 2, ..Settings::new(Method::Lgpe) }.fit(x.as_ref(), None)?;
//!
//! let new = manifold::faer::mat![[0.1, 0.0, -0.2], [5.0, 4.9, 5.3]];
//! let y = embedding.transform(new.as_ref())?;
//! assert!(y[(0, 0)] * y[(1, 0)] < 0.0, "the first axis tells the groups apart");
//! # Ok::<(), manifold::Error>(())
//! ```

mod dense;
mod distance;
mod embedding;
mod error;
mod gram;
mod graph;
mod kernel;
mod krylov;
mod lda;
mod lgpe;
mod linear;
mod neighbours;
mod settings;

pub use embedding::Embedding;
pub use error::{Error, Result};
pub use faer;
pub use settings::{Method, Orthogonality, Settings};

/// Start vectors, landmarks and search trees are drawn from one fixed stream, so that fits repeat.
fn seeded_rng() -> rand_xoshiro::Xoshiro256PlusPlus {
    rand::SeedableRng::seed_from_u64(0)
}
