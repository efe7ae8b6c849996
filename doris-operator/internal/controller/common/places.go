package common

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	// MoveAnnotation, with the value that the condition gives, lets nodes start without the data that they had.
	MoveAnnotation = "doris.quartet.dev/accept-data-move"

	// placesRecord and a StatefulSet's name are the key of its places. The record outlives the resource, as the
	// claims do.
	placesRecord = "places."
)

// move is an edit after which a group's nodes would not find their data.
type move struct {
	group        nodegroup.Group
	left, wanted []nodegroup.Place
}

func (s State[X]) movesIn(w workload) (moves []move) {
	// A cluster that is being founded has stored nothing yet.
	if s.intent.Founding {
		return nil
	}

	for _, g := range s.Cluster.Groups {
		// A damaged record says nothing, and is written anew.
		var recorded []nodegroup.Place
		_ = json.Unmarshal([]byte(s.records[placesRecord+g.Name]), &recorded)

		wanted := w.live(g).Places(g)
		if left := nodegroup.LeftBehind(recorded, wanted); len(left) > 0 && w.mayHoldData(g.Name) {
			moves = append(moves, move{group: g, left: left, wanted: wanted})
		}
	}

	return moves
}

func (w workload) mayHoldData(group string) bool {
	for _, claim := range w.claims {
		if claim.Labels[nodegroup.GroupLabel] == group {
			return true
		}
	}

	return len(w.podsOf(group)) > 0
}

// refuseMoves is done if there are none, or the annotation accepts exactly these.
func (s State[X]) refuseMoves(moves []move) outcome.Outcome {
	var sentences []string
	for _, m := range moves {
		sentences = append(sentences, fmt.Sprintf("%s: the nodes have data in %s, and would start with %s",
			m.group.Field, listPlaces(m.left), listPlaces(m.wanted)))
	}

	text := strings.Join(sentences, "; ")
	consent := fmt.Sprintf("%.4x", sha256.Sum256([]byte(text)))
	if len(moves) == 0 || s.Resource.GetAnnotations()[MoveAnnotation] == consent {
		return outcome.Done()
	}

	return outcome.Blocked("DataLeftBehind", "%s. Nothing is changed. Put meta_dir, storage_root_path, group_commit_wal_path "+
		"and the volumes back as they were; or, if the data has been moved or is not needed, set the annotation %s=%s",
		text, MoveAnnotation, consent)
}

func listPlaces(places []nodegroup.Place) string {
	var names []string
	for _, place := range places {
		names = append(names, place.String())
	}

	return strings.Join(names, " and ")
}

// placeChanges are the records that differ. A group that the spec has dropped keeps its own until it has gone.
func (s State[X]) placeChanges(w workload) (map[string]string, error) {
	changes := map[string]string{}
	for key := range s.records {
		if group, isPlaces := strings.CutPrefix(key, placesRecord); isPlaces && w.sets[group] == nil {
			changes[key] = ""
		}
	}

	for _, g := range s.Cluster.Groups {
		places := w.live(g).Places(g)
		if len(places) == 0 {
			continue
		}

		text, err := json.Marshal(places)
		if err != nil {
			return nil, err
		}

		changes[placesRecord+g.Name] = string(text)
	}

	maps.DeleteFunc(changes, func(key, value string) bool { return s.records[key] == value })

	return changes, nil
}

// recordPlaces comes before the pods can see an edit. It looks afresh, since a cache may lack a group's claims.
func recordPlaces[X any](ctx context.Context, pass *component.Pass, s State[X]) (outcome.Outcome, error) {
	cached, err := s.placeChanges(s.workload)
	if err != nil || len(cached) == 0 {
		return outcome.Done(), err
	}

	w, err := readWorkload(ctx, pass.Live, s.Cluster)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if refusal := s.refuseMoves(s.movesIn(w)); !refusal.Done() {
		return refusal, nil
	}

	fresh, err := s.placeChanges(w)
	if err != nil {
		return outcome.Outcome{}, err
	}
	if !maps.Equal(fresh, cached) {
		return outcome.Waiting("CacheBehind", "waiting to see the StatefulSets as they are").After(retryStepAfter), nil
	}

	if err := pass.WriteRecords(ctx, fresh); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func (s State[X]) isMoving(group string) bool {
	return slices.ContainsFunc(s.refusedMoves, func(m move) bool { return m.group.Name == group })
}
