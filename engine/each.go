package engine

// Each loop sits in a function literal, which the compiler does not count against
// the inlining budget. So Each is inlined into its caller, and visit into the loop.

// Each runs a query and calls visit for every entity, with a pointer to a
// component that the query reads or writes. The pointer is good until visit
// returns. To stop early, or for more than four components, use [Query.Chunks].
func Each[A any](q *Query, a *Component[A], visit func(Entity, *A)) {
	func() {
		for _, archetype := range q.begin() {
			chunk := Chunk{q, archetype}
			entities := chunk.Entities()
			as := a.Column(chunk)[:len(entities)]
			for i, e := range entities {
				visit(e, &as[i])
			}
		}
		q.end()
	}()
}

// Each2 is [Each] for two components.
func Each2[A, B any](q *Query, a *Component[A], b *Component[B], visit func(Entity, *A, *B)) {
	func() {
		for _, archetype := range q.begin() {
			chunk := Chunk{q, archetype}
			entities := chunk.Entities()
			as, bs := a.Column(chunk)[:len(entities)], b.Column(chunk)[:len(entities)]
			for i, e := range entities {
				visit(e, &as[i], &bs[i])
			}
		}
		q.end()
	}()
}

// Each3 is [Each] for three components.
func Each3[A, B, C any](q *Query, a *Component[A], b *Component[B], c *Component[C], visit func(Entity, *A, *B, *C)) {
	func() {
		for _, archetype := range q.begin() {
			chunk := Chunk{q, archetype}
			entities := chunk.Entities()
			as := a.Column(chunk)[:len(entities)]
			bs := b.Column(chunk)[:len(entities)]
			cs := c.Column(chunk)[:len(entities)]
			for i, e := range entities {
				visit(e, &as[i], &bs[i], &cs[i])
			}
		}
		q.end()
	}()
}

// Each4 is [Each] for four components.
func Each4[A, B, C, D any](q *Query, a *Component[A], b *Component[B], c *Component[C], d *Component[D], visit func(Entity, *A, *B, *C, *D)) {
	func() {
		for _, archetype := range q.begin() {
			chunk := Chunk{q, archetype}
			entities := chunk.Entities()
			as := a.Column(chunk)[:len(entities)]
			bs := b.Column(chunk)[:len(entities)]
			cs := c.Column(chunk)[:len(entities)]
			ds := d.Column(chunk)[:len(entities)]
			for i, e := range entities {
				visit(e, &as[i], &bs[i], &cs[i], &ds[i])
			}
		}
		q.end()
	}()
}
