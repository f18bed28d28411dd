// Package testscripts holds the command contracts: scripts that drive the real binaries.
package testscripts
