//detlint:sim floats=portable // want `another file of this package has a //detlint:sim with other settings`
package markers
