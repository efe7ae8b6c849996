package sidecar

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The time between two surveys starts short and grows, because each survey lists the whole store.
const (
	minSurveyPeriod = 250 * time.Millisecond
	maxSurveyPeriod = 10 * time.Second
)

// runSurveys keeps a summary of the store in the report, whenever a decision of the operator may depend on it.
func (sc *sidecar) runSurveys(ctx context.Context) {
	period := minSurveyPeriod
	var nextSurvey time.Time
	var lastRequest member.BackupRequest

	for ctx.Err() == nil {
		status := sc.status.get()

		// A new need or a new request gets a survey at once.
		if !status.needsSurvey() || status.request != lastRequest {
			lastRequest = status.request
			period = minSurveyPeriod
			nextSurvey = time.Time{}
		}

		if status.needsSurvey() && time.Now().After(nextSurvey) {
			sc.survey(ctx)
			period = min(period*3/2, maxSurveyPeriod)
			nextSurvey = time.Now().Add(period)
		}

		sleep(ctx, minSurveyPeriod)
	}
}

// survey lists the store, and puts either a summary or the problem in the report.
func (sc *sidecar) survey(ctx context.Context) {
	sc.surveyLock.Lock()
	defer sc.surveyLock.Unlock()

	catalog, err := format.List(ctx, sc.bucket)
	problem := problemText(err)

	var survey *member.Survey
	if err == nil {
		survey = new(summarizeStore(catalog, sc.config.Owner))
	}

	sc.status.update(func(status *backupStatus) {
		status.answers.Survey = survey

		if !member.SameProblem(status.answers.SurveyProblem, problem) {
			status.answers.SurveyProblem = problem
		}
	})
}

// summarizeStore describes a store to the Etcd whose namespace and name are ownEtcd.
func summarizeStore(catalog format.Catalog, ownEtcd string) member.Survey {
	era := currentEra(catalog.Eras)
	survey := member.Survey{Latest: catalog.Latest(), Highest: catalog.Highest(), Owner: era.Cluster}

	if lastWritten := catalog.LastWritten(); !lastWritten.IsZero() {
		survey.LastWritten = lastWritten.UnixMilli()
	}

	if era.Etcd != ownEtcd {
		survey.OtherEtcd = era.Etcd
	}

	return survey
}
