"""Makes the context model, enrich/context.npz. Not part of the installed package."""
