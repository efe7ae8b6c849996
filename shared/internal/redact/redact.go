// Package redact keeps Secrets out of the log at every verbosity. It only wraps a logger.
package redact

import "github.com/go-logr/logr"

// bodyLevel is the verbosity from which client-go logs the body of every request and answer.
const bodyLevel = 8

// Logger returns one that is silent at the levels where bodies are logged.
func Logger(logger logr.Logger) logr.Logger {
	if logger.GetSink() == nil || !logger.V(bodyLevel).Enabled() {
		return logger
	}

	return logger.WithSink(sink{logger.GetSink()})
}

type sink struct{ logr.LogSink }

func (s sink) Enabled(level int) bool { return level < bodyLevel && s.LogSink.Enabled(level) }

func (s sink) WithValues(values ...any) logr.LogSink {
	return sink{s.LogSink.WithValues(values...)}
}

func (s sink) WithName(name string) logr.LogSink { return sink{s.LogSink.WithName(name)} }
