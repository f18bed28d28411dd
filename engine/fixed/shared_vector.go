package fixed

// A Vec2 is a point or direction in the plane.
type Vec2 struct{ X, Y Scalar }

// Polar returns the vector of a length at an angle, in radians from the X axis
// towards the Y axis.
func Polar(length, angle Scalar) Vec2 { return Vec2{angle.Cos(), angle.Sin()}.Scale(length) }

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X.Add(w.X), v.Y.Add(w.Y)} }

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X.Sub(w.X), v.Y.Sub(w.Y)} }

// Mul multiplies each component of v by that of w.
func (v Vec2) Mul(w Vec2) Vec2 { return Vec2{v.X.Mul(w.X), v.Y.Mul(w.Y)} }

// Scale multiplies each component of v by s.
func (v Vec2) Scale(s Scalar) Vec2 { return Vec2{v.X.Mul(s), v.Y.Mul(s)} }

// Neg returns -v.
func (v Vec2) Neg() Vec2 { return Vec2{v.X.Neg(), v.Y.Neg()} }

// Lerp applies [Scalar.Lerp] to each component.
func (v Vec2) Lerp(to Vec2, t Scalar) Vec2 { return Vec2{v.X.Lerp(to.X, t), v.Y.Lerp(to.Y, t)} }

// Clamp applies [Scalar.Clamp] to each component.
func (v Vec2) Clamp(lo, hi Vec2) Vec2 { return Vec2{v.X.Clamp(lo.X, hi.X), v.Y.Clamp(lo.Y, hi.Y)} }

// Eq reports whether each component of v equals that of w.
func (v Vec2) Eq(w Vec2) bool { return v.X.Eq(w.X) && v.Y.Eq(w.Y) }

// Dot returns the dot product. Only the result has to be in range.
func (v Vec2) Dot(w Vec2) Scalar { return dot(v.vec3(), w.vec3()) }

// Cross returns v.X×w.Y - v.Y×w.X, which is positive when w lies at a greater
// angle than v. Only the result has to be in range.
func (v Vec2) Cross(w Vec2) Scalar { return cross(v.X, w.Y, v.Y, w.X) }

// Length returns the length of v. Only the result has to be in range.
func (v Vec2) Length() Scalar { return length(v.vec3()) }

// Normalize returns the vector of length 1 along v, however long or short v
// is. The zero vector stays zero.
func (v Vec2) Normalize() Vec2 { return normalize(v.vec3()).vec2() }

// Angle returns the direction of v as [Polar] takes it, from -π to π.
func (v Vec2) Angle() Scalar { return v.Y.Atan2(v.X) }

// Rotate returns v turned by an angle in radians, from the X axis towards the
// Y axis.
func (v Vec2) Rotate(angle Scalar) Vec2 {
	turn := Vec2{angle.Sin(), angle.Cos()}
	return Vec2{v.Cross(turn), v.Dot(turn)}
}

// LaigeLength is [Vec3.LaigeLength] in the plane.
func (v Vec2) LaigeLength() Scalar { return v.vec3().LaigeLength() }

// LaigeNormalize is [Vec3.LaigeNormalize] in the plane.
func (v Vec2) LaigeNormalize() Vec2 { return v.vec3().LaigeNormalize().vec2() }

func (v Vec2) vec3() Vec3 { return Vec3{X: v.X, Y: v.Y} }

// A Vec3 is a point or direction in space.
type Vec3 struct{ X, Y, Z Scalar }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X.Add(w.X), v.Y.Add(w.Y), v.Z.Add(w.Z)} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X.Sub(w.X), v.Y.Sub(w.Y), v.Z.Sub(w.Z)} }

// Mul multiplies each component of v by that of w.
func (v Vec3) Mul(w Vec3) Vec3 { return Vec3{v.X.Mul(w.X), v.Y.Mul(w.Y), v.Z.Mul(w.Z)} }

// Scale multiplies each component of v by s.
func (v Vec3) Scale(s Scalar) Vec3 { return Vec3{v.X.Mul(s), v.Y.Mul(s), v.Z.Mul(s)} }

// Neg returns -v.
func (v Vec3) Neg() Vec3 { return Vec3{v.X.Neg(), v.Y.Neg(), v.Z.Neg()} }

// Lerp applies [Scalar.Lerp] to each component.
func (v Vec3) Lerp(to Vec3, t Scalar) Vec3 {
	return Vec3{v.X.Lerp(to.X, t), v.Y.Lerp(to.Y, t), v.Z.Lerp(to.Z, t)}
}

// Clamp applies [Scalar.Clamp] to each component.
func (v Vec3) Clamp(lo, hi Vec3) Vec3 {
	return Vec3{v.X.Clamp(lo.X, hi.X), v.Y.Clamp(lo.Y, hi.Y), v.Z.Clamp(lo.Z, hi.Z)}
}

// Eq reports whether each component of v equals that of w.
func (v Vec3) Eq(w Vec3) bool { return v.X.Eq(w.X) && v.Y.Eq(w.Y) && v.Z.Eq(w.Z) }

// Dot returns the dot product. Only the result has to be in range.
func (v Vec3) Dot(w Vec3) Scalar { return dot(v, w) }

// Cross returns the cross product. Only the result has to be in range.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{cross(v.Y, w.Z, v.Z, w.Y), cross(v.Z, w.X, v.X, w.Z), cross(v.X, w.Y, v.Y, w.X)}
}

// Length returns the length of v. Only the result has to be in range.
func (v Vec3) Length() Scalar { return length(v) }

// Normalize returns the vector of length 1 along v, however long or short v
// is. The zero vector stays zero.
func (v Vec3) Normalize() Vec3 { return normalize(v) }

// LaigeLength returns the length as Laige computes it, with every square and
// sum rounded to a Scalar. In Q16.16 it never exceeds 181.02. Use it only to
// match a Laige simulation; [Vec3.Length] is more accurate.
func (v Vec3) LaigeLength() Scalar {
	return v.X.Mul(v.X).Add(v.Y.Mul(v.Y)).Add(v.Z.Mul(v.Z)).Sqrt()
}

// LaigeNormalize divides v by [Vec3.LaigeLength], or returns the zero vector
// if that is 0.
func (v Vec3) LaigeNormalize() Vec3 {
	norm := v.LaigeLength()
	if norm.Eq(Scalar{}) {
		return Vec3{}
	}
	return Vec3{v.X.Div(norm), v.Y.Div(norm), v.Z.Div(norm)}
}

func (v Vec3) vec2() Vec2 { return Vec2{v.X, v.Y} }
