package sidecar

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// survey tells the operator what the store holds, for as long as a decision may depend on that.
func (k *keeper) survey(ctx context.Context) {
	const (
		quickest = 250 * time.Millisecond
		slowest  = 10 * time.Second
	)

	var due time.Time
	var asked member.BackupRequest
	for period := quickest; ctx.Err() == nil; pause(ctx, quickest, nil) {
		now := k.board.read()
		if !now.wantsSurvey() || now.request != asked {
			asked = now.request
			period = quickest
			due = time.Time{}
		}

		if now.wantsSurvey() && time.Now().After(due) {
			k.surveyOnce(ctx)
			period = min(period*3/2, slowest)
			due = time.Now().Add(period)
		}
	}
}

// surveyOnce is one at a time, so that an older answer cannot replace a newer.
func (k *keeper) surveyOnce(ctx context.Context) {
	k.surveying.Lock()
	defer k.surveying.Unlock()

	catalog, err := format.List(ctx, k.bucket)
	k.board.change(func(f *facts) {
		f.report.Survey = nil
		if err == nil {
			f.report.Survey = new(summarise(catalog, k.config.Owner))
		}

		if !member.SameProblem(f.report.SurveyProblem, describe(err)) {
			f.report.SurveyProblem = describe(err)
		}
	})
}

func summarise(catalog format.Catalog, etcd string) member.Survey {
	era := currentEra(catalog.Eras)
	survey := member.Survey{Latest: catalog.Latest(), Highest: catalog.Highest(), Owner: era.Cluster}
	if last := catalog.LastWritten(); !last.IsZero() {
		survey.LastWritten = last.UnixMilli()
	}

	if era.Etcd != etcd {
		survey.OtherEtcd = era.Etcd
	}

	return survey
}
