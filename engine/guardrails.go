package engine

import (
	"context"
	"log/slog"
	"strconv"
	"time"
)

// guardrails is what one tick has counted and warned of. Guardrails only log:
// they never refuse an operation or change state.
type guardrails struct {
	churn         uint64
	warnedAtLevel [len(populationLevels)]bool
}

var populationLevels = [...]int{25, 50, 100} // per cent of the entity budget

func (w *World) countChurn() {
	w.guardrails.churn++
	if budget := uint64(w.config.ChurnBudget); budget > 0 && w.guardrails.churn == budget+1 && w.stage != settingUp && w.logs(slog.LevelWarn) {
		w.log.Warn("ecs/churn_per_frame", "frame_churn", w.guardrails.churn, "churn_budget", budget)
	}
}

func (w *World) checkPopulation() {
	for i, level := range populationLevels {
		if w.Len() != len(w.slots)*level/100 || w.guardrails.warnedAtLevel[i] {
			continue
		}
		w.guardrails.warnedAtLevel[i] = true
		// A healthy game crosses the lower levels in tick after tick, so only Laige warns of them.
		severity := slog.LevelInfo
		if level == 100 || w.config.Profile == Laige {
			severity = slog.LevelWarn
		}
		if w.logs(severity) {
			w.log.Log(context.Background(), severity, "ecs/entity_budget_"+strconv.Itoa(level), "entity_count", w.Len(), "capacity", len(w.slots), "level", level)
		}
	}
}

// timeSystem runs s and logs if it took too long.
func (w *World) timeSystem(s *system) {
	if s.budget == 0 || !w.logs(slog.LevelError) {
		w.act(&s.actor, s.run)
		return
	}
	start := time.Now() //detlint:allow clock the time is only logged
	w.act(&s.actor, s.run)
	switch took := time.Since(start); { //detlint:allow clock the time is only logged
	case took/3 >= s.budget:
		w.log.Error("system/budget_critical", "system", s.name, "tick", w.tick, "took", took, "budget", s.budget)
	case took > s.budget:
		w.log.Warn("system/budget_overrun", "system", s.name, "tick", w.tick, "took", took, "budget", s.budget)
	}
}
