package common

// The name and the help text of the gauge whose value is State.TabletsToMove.
const (
	TabletsToMoveMetric = "quartet_doris_tablets_to_move"
	TabletsToMoveHelp   = "The tablets on a cluster's decommissioning backends."
)

// TabletsToMove counts the tablets on the backends that are being decommissioned. The count is unknown until an FE
// has answered.
func (s State) TabletsToMove() (count float64, isKnown bool) {
	return float64(s.doris.TabletsToMove()), s.doris.Survey.Known()
}
