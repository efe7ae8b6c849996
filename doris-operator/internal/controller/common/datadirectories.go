package common

import (
	"context"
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
	// acceptMoveAnnotation lets nodes start without the data that they had. The condition Stalled gives its value.
	acceptMoveAnnotation = "doris.quartet.dev/accept-data-move"

	// locationsRecordPrefix, followed by a StatefulSet's name, is the key of the record of where that group's data
	// is. The record is a JSON array of nodegroup.DataLocation. It outlives the resource, as the claims do.
	locationsRecordPrefix = "places."
)

// dataMove is an edit after which a group's nodes would not find their data.
type dataMove struct {
	group      nodegroup.Group
	leftBehind []nodegroup.DataLocation
	desired    []nodegroup.DataLocation
}

// RecordDataDirectories records where each group keeps its data, so that a later edit which moves the data can be
// refused. It must come before the pods can see an edit.
func RecordDataDirectories(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	changes, err := state.locationRecordChanges()
	if err != nil {
		return outcome.Outcome{}, err
	}

	if len(changes) == 0 {
		return outcome.Done(), nil
	}

	// Changing a record accepts a move. The cache may lack a group's claims, and so may have missed that there is data
	// to leave behind.
	fresh := state

	fresh.workload, err = readWorkload(ctx, pass.Live, state.Cluster)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if verdict := fresh.judgeDataMoves(fresh.dataMoves()); !verdict.Done() {
		return verdict, nil
	}

	freshChanges, err := fresh.locationRecordChanges()
	if err != nil {
		return outcome.Outcome{}, err
	}

	if !maps.Equal(freshChanges, changes) {
		return waitForCache("CacheBehind", "the current StatefulSets"), nil
	}

	if err := pass.WriteRecords(ctx, freshChanges); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// locationRecordChanges returns the records that have to be written. An empty value removes one.
func (s State) locationRecordChanges() (map[string]string, error) {
	desired := map[string]string{}

	// A group that has been removed from the spec keeps its record until its StatefulSet is gone.
	for key := range s.records {
		groupName, isLocationsRecord := strings.CutPrefix(key, locationsRecordPrefix)
		if isLocationsRecord && s.workload.sets[groupName] == nil {
			desired[key] = ""
		}
	}

	for _, group := range s.Cluster.Groups {
		locations := s.desiredLocations(group)
		if len(locations) == 0 {
			continue
		}

		text, err := json.Marshal(locations)
		if err != nil {
			return nil, fmt.Errorf("encoding the data directories of %s: %w", group.Name, err)
		}

		desired[locationsRecordPrefix+group.Name] = string(text)
	}

	changes := map[string]string{}
	for key, value := range desired {
		if s.records[key] != value {
			changes[key] = value
		}
	}

	return changes, nil
}

func (s State) desiredLocations(group nodegroup.Group) []nodegroup.DataLocation {
	return s.workload.live(group).DataLocations(group)
}

func (s State) recordedLocations(group nodegroup.Group) []nodegroup.DataLocation {
	text := s.records[locationsRecordPrefix+group.Name]

	// A missing or damaged record blocks nothing. RecordDataDirectories writes it again.
	var locations []nodegroup.DataLocation
	_ = json.Unmarshal([]byte(text), &locations)

	return locations
}

// checkDataMoves makes the state invalid if the spec would leave data behind. This replaces any other problem,
// because following that problem's remedy would not bring the data along.
func (s *State) checkDataMoves() {
	moves := s.dataMoves()

	if verdict := s.judgeDataMoves(moves); !verdict.Done() {
		s.Validation = verdict
		s.refusedMoves = moves
	}
}

func (s State) dataMoves() []dataMove {
	// A cluster that is being founded has stored nothing yet.
	if s.intent.Founding {
		return nil
	}

	var moves []dataMove

	for _, group := range s.Cluster.Groups {
		desired := s.desiredLocations(group)
		leftBehind := nodegroup.LeftBehind(s.recordedLocations(group), desired)

		if len(leftBehind) > 0 && s.workload.mayHoldData(group.Name) {
			moves = append(moves, dataMove{group: group, leftBehind: leftBehind, desired: desired})
		}
	}

	return moves
}

// mayHoldData reports whether a group has any claim or pod.
func (w workload) mayHoldData(groupName string) bool {
	for _, claim := range w.claims {
		if groupNameOf(claim) == groupName {
			return true
		}
	}

	return len(w.podsOf(groupName)) > 0
}

// judgeDataMoves is done if there are no moves, or if the user's annotation accepts exactly these.
func (s State) judgeDataMoves(moves []dataMove) outcome.Outcome {
	if len(moves) == 0 {
		return outcome.Done()
	}

	description := describeDataMoves(moves)

	consent := consentValue(description)
	if s.Resource.GetAnnotations()[acceptMoveAnnotation] == consent {
		return outcome.Done()
	}

	return outcome.Blocked("DataLeftBehind",
		"%s. Nothing is changed. Put meta_dir, storage_root_path, group_commit_wal_path and the volumes back as "+
			"they were; or, if the data has been moved or is not needed, set the annotation %s=%s",
		description, acceptMoveAnnotation, consent)
}

// describeDataMoves returns the text that a user consents to. Rewording it invalidates annotations that are set.
func describeDataMoves(moves []dataMove) string {
	var sentences []string
	for _, move := range moves {
		sentences = append(sentences, fmt.Sprintf("%s: the nodes have data in %s, and would start with %s",
			move.group.Field, joinLocations(move.leftBehind), joinLocations(move.desired)))
	}

	return strings.Join(sentences, "; ")
}

func joinLocations(locations []nodegroup.DataLocation) string {
	var texts []string
	for _, location := range locations {
		texts = append(texts, location.String())
	}

	return strings.Join(texts, " and ")
}

func (s State) hasRefusedMove(groupName string) bool {
	return slices.ContainsFunc(s.refusedMoves, func(move dataMove) bool {
		return move.group.Name == groupName
	})
}
