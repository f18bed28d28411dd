// Package houserules has no code. Its tests hold the repository to docs/architecture.md.
package houserules
