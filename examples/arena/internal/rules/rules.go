// Package rules is the arena game: a player runs from enemies that spawn at the
// edges, chase it and burst on contact.
//
//detlint:sim floats=portable
package rules

import (
	"errors"

	"github.com/sametick/sametick/replay/molen"
)

// Arena stands in for the four scripts and the physics of an arena scene.
var Arena = molen.Rules{
	Implements: []string{"script:control", "script:spawner", "script:chase", "script:combat", "physics:kinematics"},
	Install:    install,
}

const playerID = "player"

type arena struct {
	world *molen.World
	enemy molen.Components

	// The configs of the scene's scripts.
	control struct{ PlayerSpeed float64 }
	chase   struct{ Speed float64 }
	spawner struct {
		Interval uint64
		Size     float64
	}
}

func install(w *molen.World, scene *molen.Scene) (err error) {
	a := &arena{world: w}
	a.enemy, err = scene.Type("arena.enemy")
	err = errors.Join(err,
		scene.ScriptConfig("control", &a.control),
		scene.ScriptConfig("spawner", &a.spawner),
		scene.ScriptConfig("chase", &a.chase))
	switch {
	case err != nil:
		return err
	case a.spawner.Interval == 0:
		return errors.New(`script "spawner" needs an interval of at least 1`)
	}
	w.Handle("move", a.steerPlayer)
	w.AddSystem(func() error {
		// One system, so that a new enemy is still held and does not chase in its first tick.
		return errors.Join(a.spawnEnemy(), a.chasePlayer())
	})
	w.AddSystem(func() error { return moveBodies(w, a.fight) })
	return nil
}

func (a *arena) player() (*molen.Entity, error) {
	if player := a.world.Entity(playerID); player != nil {
		return player, nil
	}
	return nil, errors.New(`there is no entity "player"`)
}

func (a *arena) steerPlayer(c molen.Command) error {
	var move struct{ Dir [2]float64 }
	player, err := a.player()
	if err := errors.Join(err, c.DecodePayload(&move)); err != nil {
		return err
	}
	return velocity.set(player, vec{move.Dir[0], move.Dir[1]}.times(a.control.PlayerSpeed))
}

func (a *arena) spawnEnemy() error {
	if (a.world.Tick()+1)%a.spawner.Interval != 0 {
		return nil
	}
	random := a.world.Rand()
	axis, along, side := random.Float64(), random.Float64(), random.Float64()
	edge := float64(a.spawner.Size/2) - 1
	at := vec{(along - 0.5) * 2 * edge, edge}
	if side < 0.5 {
		at.z = -edge
	}
	if axis >= 0.5 {
		at.x, at.z = at.z, at.x
	}
	return position.set(a.world.Spawn(a.enemy), at)
}

func (a *arena) chasePlayer() error {
	player, err := a.player()
	if err != nil {
		return err
	}
	target, err := position.get(player)
	if err != nil {
		return err
	}
	for _, e := range a.world.Query("tag", "kinematicBody") {
		if !isEnemy(e) {
			continue
		}
		at, err := position.get(e)
		if err != nil {
			return err
		}
		if err := velocity.set(e, target.minus(at).unit().times(a.chase.Speed)); err != nil {
			return err
		}
	}
	return nil
}

// fight hears of every collision. An enemy that meets the player hurts it and is destroyed.
func (a *arena) fight(mover, obstacle *molen.Entity) error {
	player, enemy := mover, obstacle
	if obstacle.ID() == playerID {
		player, enemy = obstacle, mover
	}
	if player.ID() != playerID || !isEnemy(enemy) {
		return nil
	}
	var health struct {
		HP float64 `json:"hp"`
	}
	if err := player.Get("health", &health); err != nil {
		return err
	}
	health.HP--
	enemy.Destroy()
	return player.Patch("health", health)
}

func isEnemy(e *molen.Entity) bool {
	var tag struct{ Name string }
	return e.Get("tag", &tag) == nil && tag.Name == "enemy"
}
