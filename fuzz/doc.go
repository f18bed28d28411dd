// Package fuzz holds the native fuzz targets for the formats that users store.
// Each checks a property, and starts from the files in its AREA/corpus folder,
// which this project's own writers produced.
package fuzz
