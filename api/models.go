package api

import (
	"encoding/json"
	"net/http"

	"github.com/eigencut/eigencut/internal/planted"
	"github.com/eigencut/eigencut/internal/theory"
)

func parseModel(text []byte) (*planted.Model, error) {
	model := new(planted.Model)
	err := json.Unmarshal(text, model)
	if err != nil && !as[*planted.ModelError](err) {
		err = refuse(http.StatusBadRequest, "invalid_model", "the model is not valid JSON: "+err.Error())
	}
	return model, err
}

func (c *call) analyze() error {
	text, err := readJSON[json.RawMessage](c, shape{"model", `{"model": {"nodes": 1000, "communities": 2, "p": 0.05, "q": 0.01}}`})
	if err != nil {
		return err
	}
	model, err := parseModel(text)
	if err != nil {
		return err
	}
	run := c.options.run
	analysis, err := theory.Analyze(c.context(), theory.Request{Model: model, Tau: run.Tau, Delta: run.Delta, Seed: run.Seed})
	if err != nil {
		return err
	}
	return sendJSON(c.exchange, http.StatusOK, analysis)
}
