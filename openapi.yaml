openapi: 3.0.3
info:
  title: eigencut
  version: "1"
  description: |
    Finds the communities of a graph.

    Send a graph file, JSON edges or a model to `POST /v1/cluster` and get labels back. For work that should
    outlive the request use `/v1/jobs`, and to cluster one graph many times store it under `/v1/graphs`.

    An option can be given in the query, as a member of a JSON request or as a multipart field. Options that steer
    the reading of a file go in the query or ahead of the file. Conflicting values and unknown options are refused.
    Booleans ignore case, and `;` in a query is an ordinary character.

    Node ids are opaque text and come back as strings. Every error is an RFC 9457 problem document. Every answer
    carries `X-Request-Id`, which repeats the request's if it had one. `HEAD` works wherever `GET` does.
  license:
    name: MIT
servers:
  - url: /
security:
  - {}
  - token: []
tags:
  - {name: cluster, description: "Graph in and labels out, in one call."}
  - {name: jobs, description: Work that outlives its request.}
  - {name: results, description: What a job that succeeded has to show.}
  - {name: graphs, description: Graphs that are stored for many jobs.}
  - {name: models, description: What theory says of a planted model.}
  - {name: service, description: "Probes, metrics and pages."}

paths:
  /v1/cluster:
    parameters:
      - $ref: "#/components/parameters/KOption"
      - $ref: "#/components/parameters/MethodOption"
      - $ref: "#/components/parameters/ResolutionOption"
      - $ref: "#/components/parameters/MaxSizeOption"
      - $ref: "#/components/parameters/LevelsOption"
      - $ref: "#/components/parameters/OverlapOption"
      - $ref: "#/components/parameters/WeightingOption"
      - $ref: "#/components/parameters/MatrixOption"
      - $ref: "#/components/parameters/TauOption"
      - $ref: "#/components/parameters/RefineOption"
      - $ref: "#/components/parameters/DeltaOption"
      - $ref: "#/components/parameters/RadiusOption"
      - $ref: "#/components/parameters/MinDegreeOption"
      - $ref: "#/components/parameters/EmbeddingOption"
      - $ref: "#/components/parameters/SeedOption"
      - $ref: "#/components/parameters/PreviousOption"
      - $ref: "#/components/parameters/GraphFormatOption"
      - $ref: "#/components/parameters/LabelsOption"
      - $ref: "#/components/parameters/EscapeOption"
      - $ref: "#/components/parameters/InputOption"
      - $ref: "#/components/parameters/HeaderOption"
      - $ref: "#/components/parameters/CommentOption"
      - $ref: "#/components/parameters/DelimiterOption"
      - $ref: "#/components/parameters/CharsetOption"
      - $ref: "#/components/parameters/SourceOption"
      - $ref: "#/components/parameters/TargetOption"
      - $ref: "#/components/parameters/WeightOption"
      - $ref: "#/components/parameters/RepeatsOption"
      - $ref: "#/components/parameters/NegativeOption"
      - $ref: "#/components/parameters/DirectedOption"
      - $ref: "#/components/parameters/BipartiteOption"
      - $ref: "#/components/parameters/SheetOption"
      - $ref: "#/components/parameters/RowIDOption"
      - $ref: "#/components/parameters/NeighborsOption"
      - $ref: "#/components/parameters/MetricOption"
      - $ref: "#/components/parameters/SourcePrefixOption"
      - $ref: "#/components/parameters/TargetPrefixOption"
    post:
      operationId: cluster
      tags: [cluster]
      summary: Cluster a graph
      description: |
        Leaves nothing behind, and stops if the caller hangs up. A run that fails answers with the problem that a job
        would hold as `error`: 422 where the graph cannot give what was asked.
      requestBody: {$ref: "#/components/requestBodies/GraphUpload"}
      responses: &labelAnswers
        "200": {$ref: "#/components/responses/LabelRows"}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: clusterByPut
      tags: [cluster]
      summary: The same as POST, for curl -T
      requestBody: {$ref: "#/components/requestBodies/GraphUpload"}
      responses: *labelAnswers

  /v1/jobs:
    get:
      operationId: listJobs
      tags: [jobs]
      summary: List jobs, newest first
      parameters:
        - name: name
          in: query
          description: Only the runs of this series.
          schema: {type: string}
        - name: status
          in: query
          description: Only jobs in this state.
          schema: {$ref: "#/components/schemas/Status"}
        - $ref: "#/components/parameters/PageLimit"
        - $ref: "#/components/parameters/PageCursor"
      responses:
        "200":
          description: One page of jobs.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/JobPage"}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: submitJob
      tags: [jobs]
      summary: Submit a job
      description: |
        The body is parsed as it arrives, and the job exists once it has been read, so bad input leaves nothing
        behind. A graph that comes with a job is dropped when the job ends.
      parameters: &jobOptions
        - $ref: "#/components/parameters/KOption"
        - $ref: "#/components/parameters/MethodOption"
        - $ref: "#/components/parameters/ResolutionOption"
        - $ref: "#/components/parameters/MaxSizeOption"
        - $ref: "#/components/parameters/LevelsOption"
        - $ref: "#/components/parameters/OverlapOption"
        - $ref: "#/components/parameters/WeightingOption"
        - $ref: "#/components/parameters/MatrixOption"
        - $ref: "#/components/parameters/TauOption"
        - $ref: "#/components/parameters/RefineOption"
        - $ref: "#/components/parameters/DeltaOption"
        - $ref: "#/components/parameters/RadiusOption"
        - $ref: "#/components/parameters/MinDegreeOption"
        - $ref: "#/components/parameters/EmbeddingOption"
        - $ref: "#/components/parameters/SeedOption"
        - $ref: "#/components/parameters/PreviousOption"
        - $ref: "#/components/parameters/NameOption"
        - $ref: "#/components/parameters/TTLOption"
        - $ref: "#/components/parameters/WaitOption"
        - $ref: "#/components/parameters/InputOption"
        - $ref: "#/components/parameters/HeaderOption"
        - $ref: "#/components/parameters/CommentOption"
        - $ref: "#/components/parameters/DelimiterOption"
        - $ref: "#/components/parameters/CharsetOption"
        - $ref: "#/components/parameters/SourceOption"
        - $ref: "#/components/parameters/TargetOption"
        - $ref: "#/components/parameters/WeightOption"
        - $ref: "#/components/parameters/RepeatsOption"
        - $ref: "#/components/parameters/NegativeOption"
        - $ref: "#/components/parameters/DirectedOption"
        - $ref: "#/components/parameters/BipartiteOption"
        - $ref: "#/components/parameters/SheetOption"
        - $ref: "#/components/parameters/RowIDOption"
        - $ref: "#/components/parameters/NeighborsOption"
        - $ref: "#/components/parameters/MetricOption"
        - $ref: "#/components/parameters/SourcePrefixOption"
        - $ref: "#/components/parameters/TargetPrefixOption"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody: {$ref: "#/components/requestBodies/GraphUpload"}
      responses: &submitAnswers
        "200":
          description: With `wait`, the job has ended, whether or not it succeeded.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        "202":
          description: The job is accepted.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: submitJobByPut
      tags: [jobs]
      summary: The same as POST, for curl -T
      parameters: *jobOptions
      requestBody: {$ref: "#/components/requestBodies/GraphUpload"}
      responses: *submitAnswers

  /v1/jobs/{id}:
    parameters:
      - $ref: "#/components/parameters/JobID"
    get:
      operationId: getJob
      tags: [jobs]
      summary: Get a job
      parameters:
        - $ref: "#/components/parameters/WaitOption"
      responses:
        "200":
          description: The job. With `wait`, it has ended.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        "202":
          description: With `wait`, time ran out before the job ended.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: deleteJob
      tags: [jobs]
      summary: Stop a job and remove it
      description: |
        For `@name`, it removes the latest run, and the name then stands for the one before. That older run can be
        deleted only by its id, so a repeat of the request answers 404 and deletes nothing.
      responses:
        "204": {description: The job is gone.}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/events:
    parameters:
      - $ref: "#/components/parameters/JobID"
    get:
      operationId: watchJob
      tags: [jobs]
      summary: Follow a job
      description: |
        Server-sent events. Each `data` line is the job as JSON: first as it stands, then at each change, and last
        in its final state. A slow reader skips states. A comment line comes every 15 seconds as a heartbeat.
        The final event has the job's id as its `id`.
      parameters:
        - name: Last-Event-ID
          in: header
          description: What a browser's `EventSource` sends when it connects again.
          schema: {type: string}
      responses:
        "204": {description: "`Last-Event-ID` shows that the client has had the final event."}
        "200":
          description: The stream.
          content:
            text/event-stream:
              schema: {type: string}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/cancel:
    parameters:
      - $ref: "#/components/parameters/JobID"
    post:
      operationId: cancelJob
      tags: [jobs]
      summary: Stop a job
      description: A job that has already ended stays as it is.
      responses:
        "200":
          description: The job in its final state.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Job"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/labels:
    parameters:
      - $ref: "#/components/parameters/JobID"
      - $ref: "#/components/parameters/CommunityFilter"
      - $ref: "#/components/parameters/MinConfidenceFilter"
      - $ref: "#/components/parameters/LevelOption"
      - $ref: "#/components/parameters/EscapeOption"
    get:
      operationId: getLabels
      tags: [results]
      summary: Get all labels, or some
      description: |
        Filters combine. Filtered labels carry only the job's `id` and `status`. `format=graphml` gives the whole
        graph with its communities, for a job whose stored graph still exists.
      parameters:
        - $ref: "#/components/parameters/NodeFilter"
        - $ref: "#/components/parameters/SearchFilter"
        - $ref: "#/components/parameters/MovedFilter"
        - $ref: "#/components/parameters/NodeSample"
        - $ref: "#/components/parameters/RowLimit"
        - $ref: "#/components/parameters/PageCursor"
        - $ref: "#/components/parameters/GraphFormatOption"
      responses:
        "200": {$ref: "#/components/responses/LabelRows"}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: lookUpLabels
      tags: [results]
      summary: Get the labels of many nodes
      parameters:
        - $ref: "#/components/parameters/FormatOption"
      requestBody: {$ref: "#/components/requestBodies/ChosenNodes"}
      responses: *labelAnswers

  /v1/jobs/{id}/communities:
    parameters:
      - $ref: "#/components/parameters/JobID"
    get:
      operationId: getCommunities
      tags: [results]
      summary: Describe each community
      parameters:
        - $ref: "#/components/parameters/LevelOption"
        - name: community
          in: query
          description: Only these communities.
          schema: {type: array, items: {type: integer}}
        - name: parent
          in: query
          description: Only the communities inside this one of the level above.
          schema: {type: integer}
        - name: min_size
          in: query
          description: Only communities with at least this many nodes.
          schema: {type: integer, minimum: 0}
        - name: max_size
          in: query
          description: Only communities with at most this many nodes.
          schema: {type: integer, minimum: 1}
        - name: sort
          in: query
          description: |
            `community` (the default), `size`, `volume`, `inner_weight`, `cut_weight`, `conductance`, `mean_confidence`, or
            `cut`, which is `cut_weight` over `volume`. A leading `-` puts the largest first.
          schema: {type: string, example: -size}
        - $ref: "#/components/parameters/RowLimit"
        - $ref: "#/components/parameters/PageCursor"
        - $ref: "#/components/parameters/FormatOption"
        - $ref: "#/components/parameters/EscapeOption"
      responses:
        "200":
          description: The communities. In CSV, `central` and `central_labels` hold the most central node alone, and spaces separate `children`.
          headers:
            Eigencut-Note: {$ref: "#/components/headers/Note"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CommunityList"}
            application/x-ndjson:
              schema: {type: string}
            text/csv:
              schema: {type: string}
            application/vnd.apache.parquet:
              schema: {type: string, format: binary}
            application/vnd.apache.arrow.file:
              schema: {type: string, format: binary}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/changes:
    parameters:
      - $ref: "#/components/parameters/JobID"
    get:
      operationId: getChanges
      tags: [results]
      summary: Say what became of each community since the previous run
      description: For a job with `previous`. With `level`, it compares that level of both runs, or the finest of the earlier one if that had fewer.
      parameters:
        - $ref: "#/components/parameters/LevelOption"
        - name: status
          in: query
          description: Only communities with one of these statuses.
          schema: {type: array, items: {$ref: "#/components/schemas/ChangeStatus"}}
        - $ref: "#/components/parameters/RowLimit"
        - $ref: "#/components/parameters/PageCursor"
        - $ref: "#/components/parameters/FormatOption"
        - $ref: "#/components/parameters/EscapeOption"
      responses:
        "200":
          description: One row for each number in use in either run, ascending.
          headers:
            Eigencut-Note: {$ref: "#/components/headers/Note"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ChangeList"}
            application/x-ndjson:
              schema: {type: string}
            text/csv:
              schema: {type: string}
            application/vnd.apache.parquet:
              schema: {type: string, format: binary}
            application/vnd.apache.arrow.file:
              schema: {type: string, format: binary}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/explain:
    parameters:
      - $ref: "#/components/parameters/JobID"
    get:
      operationId: explainNode
      tags: [results]
      summary: Say why a node is in its community
      description: For a job whose stored graph still exists.
      parameters:
        - name: node
          in: query
          required: true
          schema: {type: string}
        - $ref: "#/components/parameters/LevelOption"
        - name: limit
          in: query
          description: The most communities and neighbours that are listed. 20 by default.
          schema: {type: integer, minimum: 1}
      responses:
        "200":
          description: The node's edges, by community and one by one.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Explanation"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/embedding:
    parameters:
      - $ref: "#/components/parameters/JobID"
      - $ref: "#/components/parameters/CommunityFilter"
      - $ref: "#/components/parameters/MinConfidenceFilter"
      - $ref: "#/components/parameters/LevelOption"
      - $ref: "#/components/parameters/FormatOption"
      - $ref: "#/components/parameters/EscapeOption"
    get:
      operationId: getEmbedding
      tags: [results]
      summary: Get spectral coordinates
      description: For a job that was submitted with `embedding=true`. It takes the same filters as the labels.
      parameters:
        - $ref: "#/components/parameters/NodeFilter"
        - $ref: "#/components/parameters/SearchFilter"
        - $ref: "#/components/parameters/MovedFilter"
        - $ref: "#/components/parameters/NodeSample"
        - $ref: "#/components/parameters/RowLimit"
        - $ref: "#/components/parameters/PageCursor"
      responses:
        "200": {$ref: "#/components/responses/PointRows"}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: lookUpEmbedding
      tags: [results]
      summary: Get the coordinates of many nodes
      requestBody: {$ref: "#/components/requestBodies/ChosenNodes"}
      responses:
        "200": {$ref: "#/components/responses/PointRows"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/assign:
    parameters:
      - $ref: "#/components/parameters/JobID"
    post:
      operationId: assignNodes
      tags: [results]
      summary: Place new nodes by their neighbours
      description: |
        Neighbours may be nodes of the job or other new nodes of the request, and any others are ignored. A node
        with no neighbour in the job gets community -1. The job is unchanged.

        A job that clustered vectors takes new vectors instead, in any format that an upload may have them in.
      parameters:
        - $ref: "#/components/parameters/HeaderOption"
        - $ref: "#/components/parameters/CommentOption"
        - $ref: "#/components/parameters/DelimiterOption"
        - $ref: "#/components/parameters/CharsetOption"
        - $ref: "#/components/parameters/RowIDOption"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewNodes"}
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        "200":
          description: One label for each new node, in order.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LabelList"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/jobs/{id}/score:
    parameters:
      - $ref: "#/components/parameters/JobID"
    post:
      operationId: scoreJob
      tags: [results]
      summary: Compare a result with your own labels
      parameters:
        - $ref: "#/components/parameters/LevelOption"
        - name: job
          in: query
          description: Another job, whose `community` column takes the place of the body. `level` applies only to the job in the path.
          schema: {type: string}
        - name: column
          in: query
          description: |
            The column of your labels, by name or by number from 1. In labels as this service writes them, the default is
            the column that you added.
          schema: {type: string}
        - $ref: "#/components/parameters/HeaderOption"
        - $ref: "#/components/parameters/CommentOption"
        - $ref: "#/components/parameters/DelimiterOption"
        - $ref: "#/components/parameters/CharsetOption"
      requestBody:
        description: "`node,label` rows, or labels as this service writes them in CSV, JSON, NDJSON or Parquet."
        content:
          text/csv:
            schema: {type: string}
      responses:
        "200":
          description: The agreement over the nodes that both sides have.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Score"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/graphs:
    get:
      operationId: listGraphs
      tags: [graphs]
      summary: List stored graphs, newest first
      parameters:
        - $ref: "#/components/parameters/PageLimit"
        - $ref: "#/components/parameters/PageCursor"
      responses:
        "200":
          description: One page of graphs.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/GraphPage"}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: storeGraph
      tags: [graphs]
      summary: Store an uploaded or generated graph
      parameters: &graphOptions
        - name: title
          in: query
          description: What to call the graph, such as its file's name. The graph and its jobs show it.
          schema: {type: string, maxLength: 255}
        - $ref: "#/components/parameters/SeedOption"
        - $ref: "#/components/parameters/TTLOption"
        - $ref: "#/components/parameters/InputOption"
        - $ref: "#/components/parameters/HeaderOption"
        - $ref: "#/components/parameters/CommentOption"
        - $ref: "#/components/parameters/DelimiterOption"
        - $ref: "#/components/parameters/CharsetOption"
        - $ref: "#/components/parameters/SourceOption"
        - $ref: "#/components/parameters/TargetOption"
        - $ref: "#/components/parameters/WeightOption"
        - $ref: "#/components/parameters/RepeatsOption"
        - $ref: "#/components/parameters/NegativeOption"
        - $ref: "#/components/parameters/DirectedOption"
        - $ref: "#/components/parameters/BipartiteOption"
        - $ref: "#/components/parameters/SheetOption"
        - $ref: "#/components/parameters/RowIDOption"
        - $ref: "#/components/parameters/NeighborsOption"
        - $ref: "#/components/parameters/MetricOption"
        - $ref: "#/components/parameters/SourcePrefixOption"
        - $ref: "#/components/parameters/TargetPrefixOption"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody: {$ref: "#/components/requestBodies/GraphUpload"}
      responses: &storeAnswers
        "201":
          description: The graph is stored.
          headers:
            Location: {$ref: "#/components/headers/Location"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Graph"}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: storeGraphByPut
      tags: [graphs]
      summary: The same as POST, for curl -T
      parameters: *graphOptions
      requestBody: {$ref: "#/components/requestBodies/GraphUpload"}
      responses: *storeAnswers

  /v1/graphs/{id}:
    parameters:
      - $ref: "#/components/parameters/GraphID"
    get:
      operationId: getGraph
      tags: [graphs]
      summary: Get a graph's description
      responses:
        "200":
          description: The graph.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Graph"}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: deleteGraph
      tags: [graphs]
      summary: Remove a graph
      description: Jobs that use it are not harmed.
      responses:
        "204": {description: The graph is gone.}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/graphs/{id}/edges:
    parameters:
      - $ref: "#/components/parameters/GraphID"
    get:
      operationId: getEdges
      tags: [graphs]
      summary: Get a graph's edges
      parameters:
        - name: job
          in: query
          description: With `community`, only the edges with both ends in that community of this job, in any format but GraphML.
          schema: {type: string}
        - name: community
          in: query
          schema: {type: integer, minimum: -1}
        - $ref: "#/components/parameters/LevelOption"
        - name: max_nodes
          in: query
          description: Only the edges among this many of the community's members, those that are fewest steps from `node`.
          schema: {type: integer, minimum: 1}
        - name: node
          in: query
          description: The members from which `max_nodes` counts. The default is the most central one.
          schema: {type: array, items: {type: string}}
        - name: sample
          in: query
          description: Only this many edges, drawn uniformly. The same number gives the same edges.
          schema: {type: integer, minimum: 1, maximum: 1000000}
        - $ref: "#/components/parameters/GraphFormatOption"
        - $ref: "#/components/parameters/EscapeOption"
      responses:
        "200":
          description: Each edge once. Every format but Arrow can be uploaded again.
          headers:
            Eigencut-Note: {$ref: "#/components/headers/Note"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/EdgeList"}
            application/x-ndjson:
              schema: {type: string}
            text/csv:
              schema: {type: string}
            application/vnd.apache.parquet:
              schema: {type: string, format: binary}
            application/vnd.apache.arrow.file:
              schema: {type: string, format: binary}
            application/graphml+xml:
              schema: {type: string}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/graphs/{id}/around:
    parameters:
      - $ref: "#/components/parameters/GraphID"
    get:
      operationId: findCommunityAround
      tags: [graphs]
      summary: Find the community around some nodes, without a job
      description: It looks for the set of least conductance, and reads only the edges near the nodes. Weights are strengths, as stored, and directions are ignored.
      parameters:
        - name: node
          in: query
          required: true
          description: The nodes that it must hold.
          schema: {type: array, items: {type: string}}
        - name: max_size
          in: query
          description: The most nodes that it may have. 100 by default.
          schema: {type: integer, minimum: 1, maximum: 10000}
      responses:
        "200":
          description: The community.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Surrounding"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/graphs/{id}/projection:
    parameters:
      - $ref: "#/components/parameters/GraphID"
    get:
      operationId: getProjection
      tags: [graphs]
      summary: Get two coordinates for each vector
      description: |
        For a graph that was made from vectors. The coordinates are the two leading principal components of the chosen
        points, or the columns themselves if there are at most two. Under `cosine` the points have length 1.
      parameters:
        - name: job
          in: query
          description: With `community`, only the members of that community of this job.
          schema: {type: string}
        - name: community
          in: query
          schema: {type: integer, minimum: -1}
        - $ref: "#/components/parameters/LevelOption"
        - $ref: "#/components/parameters/NodeSample"
        - $ref: "#/components/parameters/FormatOption"
        - $ref: "#/components/parameters/EscapeOption"
      responses:
        "200":
          description: One row a node. CSV has the header `node,x1,x2`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Projection"}
            application/x-ndjson:
              schema: {type: string}
            text/csv:
              schema: {type: string}
            application/vnd.apache.parquet:
              schema: {type: string, format: binary}
            application/vnd.apache.arrow.file:
              schema: {type: string, format: binary}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/graphs/{id}/truth:
    parameters:
      - $ref: "#/components/parameters/GraphID"
    get:
      operationId: getTruth
      tags: [graphs]
      summary: Get a generated graph's planted labels
      parameters:
        - $ref: "#/components/parameters/GraphFormatOption"
        - $ref: "#/components/parameters/EscapeOption"
      responses:
        "200": {$ref: "#/components/responses/LabelRows"}
        "304": {$ref: "#/components/responses/Unchanged"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/graphs/{id}/estimate:
    parameters:
      - $ref: "#/components/parameters/GraphID"
    get:
      operationId: estimateJob
      tags: [graphs]
      summary: Get the memory that a job on this graph would need
      parameters:
        - $ref: "#/components/parameters/KOption"
        - $ref: "#/components/parameters/MethodOption"
        - $ref: "#/components/parameters/ResolutionOption"
        - $ref: "#/components/parameters/MaxSizeOption"
        - $ref: "#/components/parameters/LevelsOption"
        - $ref: "#/components/parameters/OverlapOption"
        - $ref: "#/components/parameters/WeightingOption"
        - $ref: "#/components/parameters/MatrixOption"
        - $ref: "#/components/parameters/TauOption"
        - $ref: "#/components/parameters/RefineOption"
        - $ref: "#/components/parameters/DeltaOption"
        - $ref: "#/components/parameters/RadiusOption"
        - $ref: "#/components/parameters/MinDegreeOption"
        - $ref: "#/components/parameters/EmbeddingOption"
        - $ref: "#/components/parameters/SeedOption"
      responses:
        "200":
          description: The figures by which the job would be admitted.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Estimate"}
        default: {$ref: "#/components/responses/Refusal"}

  /v1/models/analyze:
    post:
      operationId: analyzeModel
      tags: [models]
      summary: Say what theory expects of a model, without drawing it
      parameters:
        - $ref: "#/components/parameters/TauOption"
        - $ref: "#/components/parameters/DeltaOption"
        - $ref: "#/components/parameters/SeedOption"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ModelQuestion"}
      responses:
        "200":
          description: The analysis.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Analysis"}
        default: {$ref: "#/components/responses/Refusal"}

  /healthz:
    get:
      operationId: checkHealth
      tags: [service]
      summary: Is the process alive?
      security: []
      responses: &probeAnswers
        "200":
          description: It is.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Health"}
        default: {$ref: "#/components/responses/Refusal"}
  /readyz:
    get:
      operationId: checkReadiness
      tags: [service]
      summary: Is it ready for requests?
      description: 503 while it shuts down or cannot reach its store, or while the disk takes no write. A store at its limit is still ready.
      security: []
      responses: *probeAnswers
  /metrics:
    get:
      operationId: getMetrics
      tags: [service]
      summary: Prometheus metrics
      description: |
        With a `--token-file`, only the tenants that `--operator` names may read them. With `--metrics-listen` they are
        served on that address instead, without a token.
      responses:
        "200":
          description: The metrics.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /openapi.yaml:
    get:
      operationId: getContract
      tags: [service]
      summary: This document
      security: []
      responses:
        "200":
          description: The document.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /docs:
    get:
      operationId: getDocs
      tags: [service]
      summary: This document as a page
      security: []
      responses: &pageAnswers
        "200":
          description: The page.
          content:
            text/html:
              schema: {type: string}
        default: {$ref: "#/components/responses/Refusal"}
  /:
    get:
      operationId: getConsole
      tags: [service]
      summary: The console
      security: []
      responses: *pageAnswers

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed if the server has a `--token-file`. A token's tenant sees only its own jobs, graphs and names.

  headers:
    Note:
      description: |
        On an answer that is not JSON, one header for each note on the graph and the result. Characters outside
        ASCII are written as `\u00e9`.
      schema: {type: string}
    Location:
      description: The path of the job or graph.
      schema: {type: string}

  parameters:
    JobID:
      name: id
      in: path
      required: true
      description: A job's id, or `@name` for the success of that name that was submitted last.
      schema: {type: string}
    GraphID:
      name: id
      in: path
      required: true
      schema: {type: string}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: |
        A retry with the same key, body and options gives the same job or graph for as long as that is kept.
        The same key with another body or other options is refused with 422.
      schema: {type: string, maxLength: 255}

    KOption:
      name: k
      in: query
      description: The number of communities. Left out, the service chooses, and 1 is a possible answer.
      schema: {type: integer, minimum: 1}
    MethodOption:
      name: method
      in: query
      schema: {$ref: "#/components/schemas/Method"}
    ResolutionOption:
      name: resolution
      in: query
      description: |
        Higher gives smaller communities, and 1 is ordinary modularity. `method=cpm` needs it: there it is the least
        density of a community. It does not go with `k`.
      schema: {type: number, format: double, minimum: 0}
    MaxSizeOption:
      name: max_size
      in: query
      description: No community has more nodes, even in noise. Each stays connected. It does not go with `k`.
      schema: {type: integer, minimum: 1}
    LevelsOption:
      name: levels
      in: query
      description: |
        Also find a hierarchy of up to 12 levels. Rows gain `level_0` (coarsest) to `level_n`, and `result.level` says
        which of them `community` is. A community that is not divided keeps its number on the next level.
      schema: {type: boolean}
    OverlapOption:
      name: overlap
      in: query
      description: Rows gain `memberships`. It changes no label.
      schema: {type: boolean}
    LevelOption:
      name: level
      in: query
      description: For a job with `levels=true`, the level whose communities are meant. The default is `result.level`, which alone has `confidence`.
      schema: {type: integer, minimum: 0}
    WeightingOption:
      name: weighting
      in: query
      schema: {$ref: "#/components/schemas/Weighting"}
    MatrixOption:
      name: matrix
      in: query
      schema: {$ref: "#/components/schemas/Matrix"}
    TauOption:
      name: tau
      in: query
      description: The degree correction. The default is the mean weighted degree, and 0 turns it off.
      schema: {type: number, format: double, minimum: 0}
    RefineOption:
      name: refine
      in: query
      description: Improve the spectral partition by belief propagation. True by default for `regularized` only.
      schema: {type: boolean}
    DeltaOption:
      name: delta
      in: query
      description: For `split`, the probability of failure that its radii allow. 0.05 by default.
      schema: {type: number, format: double}
    RadiusOption:
      name: radius
      in: query
      schema: {$ref: "#/components/schemas/Radius"}
    MinDegreeOption:
      name: min_degree
      in: query
      description: For `split`, the degree below which a node takes no part in finding the subspace.
      schema: {type: number, format: double, minimum: 0}
    EmbeddingOption:
      name: embedding
      in: query
      description: Also converge and keep the eigenvectors, and report `eigenvalues` and `residuals`. It changes no label.
      schema: {type: boolean}
    SeedOption:
      name: seed
      in: query
      description: 0 by default. On one version and processor type, the same input, options and seed give the same labels.
      schema: {type: integer, format: uint64, minimum: 0}
    PreviousOption:
      name: previous
      in: query
      description: A job that succeeded, or `@name`. The run starts from its labels and keeps its community numbers. In a form, it may be a labels file.
      schema: {type: string}
    NameOption:
      name: name
      in: query
      description: Names a series of jobs. Its latest success is `@name`, and stays until another follows.
      schema: {type: string}
    TTLOption:
      name: ttl
      in: query
      description: How long it is kept, such as `90m`, `48h` or `7d`. A bare number is seconds. 48 hours by default.
      schema: {type: string}
    WaitOption:
      name: wait
      in: query
      description: How long to wait for the job to end, such as `30s`. A bare number is seconds.
      schema: {type: string}

    FormatOption:
      name: format
      in: query
      description: The format of the answer. It beats `Accept`, which works too.
      schema: {$ref: "#/components/schemas/RowFormat"}
    GraphFormatOption:
      name: format
      in: query
      description: The format of the answer. It beats `Accept`, which works too.
      schema: {$ref: "#/components/schemas/GraphFormat"}
    LabelsOption:
      name: labels
      in: query
      description: False leaves the rows out, for sweeps over options.
      schema: {type: boolean}
    EscapeOption:
      name: escape
      in: query
      description: In CSV, an id that a spreadsheet would run as a formula gets a leading apostrophe. False writes ids exactly.
      schema: {type: boolean}

    InputOption:
      name: input
      in: query
      description: The file's format, where its content does not settle it. The names are those of `read_as.input`. `adjacency`, `matrix` and `incidence` say that a table holds lists of neighbours, a square matrix, or one kind of node by another. `vectors` says that its rows are points.
      schema: {type: string}
    HeaderOption:
      name: header
      in: query
      description: Whether the first row holds column names.
      schema: {type: boolean}
    CommentOption:
      name: comment
      in: query
      description: What comment lines start with, or `none`.
      schema: {type: string}
    DelimiterOption:
      name: delimiter
      in: query
      description: One character, or `comma`, `tab`, `semicolon` or `space`.
      schema: {type: string}
    CharsetOption:
      name: charset
      in: query
      description: The file's encoding, such as `windows-1252`. The default is UTF-8, or what a byte-order mark says.
      schema: {type: string}
    SourceOption:
      name: source
      in: query
      description: The column of an edge's first end, by name or by number from 1.
      schema: {type: string}
    TargetOption:
      name: target
      in: query
      description: The column of an edge's second end, by name or by number from 1.
      schema: {type: string}
    WeightOption:
      name: weight
      in: query
      description: The column or attribute of the weights, or `none`.
      schema: {type: string}
    RepeatsOption:
      name: repeats
      in: query
      description: "`count` makes the number of an unweighted edge's rows its weight. By default they count once."
      schema: {type: string}
    NegativeOption:
      name: negative
      in: query
      description: "`drop` leaves out the rows with a negative weight, which otherwise refuse the file."
      schema: {type: string}
    DirectedOption:
      name: directed
      in: query
      description: Keep the edges' directions. A file's own declaration does not set this.
      schema: {type: boolean}
    BipartiteOption:
      name: bipartite
      in: query
      description: Sources and targets are two id spaces. Ids get `left:` and `right:`, unless the prefix options say otherwise.
      schema: {type: boolean}
    SheetOption:
      name: sheet
      in: query
      description: The sheet of a workbook, by name.
      schema: {type: string}
    RowIDOption:
      name: id
      in: query
      description: For vectors, the column that names the rows, by name or by number from 1. `none` numbers them from 0.
      schema: {type: string}
    NeighborsOption:
      name: neighbors
      in: query
      description: For vectors, how many nearest neighbours each is joined to. The default is 10.
      schema: {type: integer, minimum: 1, maximum: 1000}
    MetricOption:
      name: metric
      in: query
      description: For vectors, which are near. The default is `euclidean`.
      schema: {type: string, enum: [euclidean, cosine]}
    SourcePrefixOption:
      name: source_prefix
      in: query
      description: Put before each source id, to keep two id spaces apart.
      schema: {type: string}
    TargetPrefixOption:
      name: target_prefix
      in: query
      description: Put before each target id.
      schema: {type: string}

    NodeFilter:
      name: node
      in: query
      description: Only these nodes, in this order. Those that the job does not know get no row, and JSON lists them in `missing`.
      schema: {type: array, items: {type: string}}
    CommunityFilter:
      name: community
      in: query
      description: Only the nodes of this community. -1 gives those without one.
      schema: {type: integer, minimum: -1}
    MinConfidenceFilter:
      name: min_confidence
      in: query
      description: Only nodes with at least this confidence.
      schema: {type: number, format: double, minimum: 0, maximum: 1}
    SearchFilter:
      name: search
      in: query
      description: Only nodes whose id or display name contains this text, in any case. Those that equal it come first.
      schema: {type: string}
    MovedFilter:
      name: moved
      in: query
      description: For a job with `previous`, only nodes that have a community in both runs, and not the same. Labels gain `previous`.
      schema: {type: boolean}
    NodeSample:
      name: sample
      in: query
      description: Only this many of the nodes that pass the filters, drawn uniformly. The same request gives the same nodes.
      schema: {type: integer, minimum: 1, maximum: 1000000}
    RowLimit:
      name: limit
      in: query
      description: The most rows in one answer. All by default. Where more follow, a `Link` header names the next page.
      schema: {type: integer, minimum: 1}
    PageLimit:
      name: limit
      in: query
      description: The most entries on one page. 100 by default, and never more than 1,000.
      schema: {type: integer, minimum: 1}
    PageCursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before. With `@name`, it stays on the run of the first page.
      schema: {type: string}

  requestBodies:
    GraphUpload:
      required: true
      description: |
        A graph file or a JSON request. The content decides which, whatever the `Content-Type`. Files may be edge
        lists, adjacency lists, matrices, Excel workbooks, Parquet, SciPy's .npz, Matrix Market, METIS, Pajek, GML, DOT,
        GraphML, GEXF, SIF, node-link JSON or NDJSON, and may be packed with gzip, zstd, bzip2 or zip.
        Vectors may be NumPy's .npy, a table, a Parquet list column or a request's `vectors`.
        A form may hold several files if they are the parts of one Parquet data set.
        Options that steer the reading of a file are refused with a stored graph or a model.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/GraphRequest"}
          example:
            edges: [[a, b], [b, c], [c, a], [c, d], [d, e], [e, f], [f, d]]
        application/octet-stream:
          schema: {type: string, format: binary}
        multipart/form-data:
          schema:
            type: object
            required: [file]
            properties:
              file: {type: string, format: binary}
              previous: {type: string, format: binary, description: "Labels to start from: `node` and `community`, and any level columns, in CSV, JSON, NDJSON or Parquet."}
    ChosenNodes:
      required: true
      content:
        application/json:
          schema: {$ref: "#/components/schemas/NodeList"}

  responses:
    Refusal:
      description: |
        | status | when |
        |---|---|
        | 400 | An option or the body cannot be read. |
        | 401, 403 | The token is missing or wrong; the request comes from another site's page; the route is for operators. |
        | 404, 405, 406 | No such route, job or graph; no such method; no format that `Accept` allows. |
        | 408 | The upload stalled. |
        | 409 | The job has not succeeded, so it has no results. |
        | 413 | It is too large ever to fit. |
        | 415 | The body's `Content-Encoding` is neither gzip nor zstd. |
        | 422 | The graph or result cannot give what was asked. |
        | 429, 507 | The queue or the store is full. Try again after `Retry-After` seconds. |
        | 500 | A fault in the service, or damaged stored data. |
        | 503 | The server is shutting down or cannot reach its store. |
      headers:
        Retry-After:
          description: Seconds to wait, with 429, 503 and 507.
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
    Unchanged:
      description: "`If-None-Match` holds the current `ETag`."
    LabelRows:
      description: |
        One row a node, in a fixed order. CSV has the header `node,community,confidence`, and NDJSON one `Label` a
        line. Only a refined result has a confidence. `Accept-Encoding: gzip` or `zstd` compresses the answer,
        unless the server is short of memory.
      headers: &notes
        Eigencut-Note: {$ref: "#/components/headers/Note"}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/LabelList"}
        application/x-ndjson:
          schema: {type: string}
        text/csv:
          schema: {type: string}
        application/vnd.apache.parquet:
          schema: {type: string, format: binary}
        application/vnd.apache.arrow.file:
          schema: {type: string, format: binary}
        application/graphml+xml:
          schema: {type: string}
    PointRows:
      description: One row a node. CSV has the header `node,x1,x2,…`.
      headers: *notes
      content:
        application/json:
          schema: {$ref: "#/components/schemas/PointList"}
        application/x-ndjson:
          schema: {type: string}
        text/csv:
          schema: {type: string}
        application/vnd.apache.parquet:
          schema: {type: string, format: binary}
        application/vnd.apache.arrow.file:
          schema: {type: string, format: binary}

  schemas:
    Method:
      type: string
      description: |
        `regularized` (the default) is degree-corrected spectral clustering. `split` is Algorithm 1 of Chaudhuri,
        Chung and Tsiatas. `bisection` cuts by the signs of the adjacency matrix's second eigenvector.
        `modularity` maximises modularity, as Louvain and Leiden do, and `cpm` does the same with the constant Potts
        model. These two take no `k`, give no `confidence`, and also divide noise.
      enum: [regularized, modularity, cpm, split, bisection]
    Weighting:
      type: string
      description: |
        How an edge's weight becomes its strength. `auto` tempers heavy tails, and is the default of `regularized`.
        `raw` is the default of `modularity` and `cpm`. With `distance`, larger means farther.
      enum: [auto, raw, log, none, distance]
    Matrix:
      type: string
      description: "`regularized` takes any, and `normalized` by default. `split` takes `random-walk` (its default) or `normalized`."
      enum: [normalized, random-walk, adjacency, unnormalized]
    Radius:
      type: string
      description: For `split`, the rule by which two nodes are close. `measured` by default.
      enum: [measured, paper]
    Status:
      type: string
      enum: [queued, running, succeeded, failed, canceled]
    RowFormat:
      type: string
      enum: [json, ndjson, csv, parquet, arrow]
    GraphFormat:
      type: string
      enum: [json, ndjson, csv, parquet, arrow, graphml]

    GraphRequest:
      type: object
      description: Exactly one of `graph`, `edges`, `vectors` and `model`, and any of the route's options under the same names.
      properties:
        graph: {type: string, description: The id of a stored graph.}
        base:
          type: string
          description: |
            For `/v1/graphs` only, in place of a graph: the id of a stored one. The new graph is its edge list without the edges
            in `remove`, and with those in `add` as further rows. So the weights of an edge that is added again add up.
        add: {$ref: "#/components/schemas/Edges"}
        remove: {$ref: "#/components/schemas/Edges"}
        edges: {$ref: "#/components/schemas/Edges"}
        vectors: {$ref: "#/components/schemas/Vectors"}
        ids: {$ref: "#/components/schemas/VectorIDs"}
        neighbors: {type: integer, minimum: 1, maximum: 1000}
        metric: {type: string, enum: [euclidean, cosine]}
        model: {$ref: "#/components/schemas/Model"}
        k: {type: integer, minimum: 1}
        method: {$ref: "#/components/schemas/Method"}
        resolution: {type: number, format: double}
        max_size: {type: integer, minimum: 1}
        levels: {type: boolean}
        overlap: {type: boolean}
        weighting: {$ref: "#/components/schemas/Weighting"}
        matrix: {$ref: "#/components/schemas/Matrix"}
        tau: {type: number, format: double}
        refine: {type: boolean}
        delta: {type: number, format: double}
        radius: {$ref: "#/components/schemas/Radius"}
        min_degree: {type: number, format: double}
        embedding: {type: boolean}
        seed: {type: integer, format: uint64}
        previous: {type: string}
        name: {type: string}
        ttl: {type: string}
        wait: {type: string}
        format: {$ref: "#/components/schemas/GraphFormat"}
        labels: {type: boolean}
        escape: {type: boolean}
    Edges:
      type: array
      description: Each is `[u, v]` or `[u, v, weight]`. Ids are strings or numbers, and `7` is the same node as `"7"`.
      items:
        type: array
        minItems: 2
        maxItems: 3
        items:
          oneOf: [{type: string}, {type: number, format: double}]
    EdgeList:
      type: object
      required: [edges]
      properties:
        edges: {$ref: "#/components/schemas/Edges"}
    Model:
      type: object
      description: |
        A planted partition. Give `communities` or `sizes`, and `p` and `q` or `mean_degree` and `mixing`. An edge has
        probability `d_u p d_v` inside a community and `d_u q d_v` between two. Nodes are named `0` to `nodes - 1`,
        in an order that says nothing of their community.
      properties:
        nodes: {type: integer, minimum: 1}
        communities: {type: integer, minimum: 1, description: This many of equal size.}
        sizes: {type: array, items: {type: integer}}
        p: {type: number, format: double}
        q: {type: number, format: double}
        mean_degree: {type: number, format: double}
        mixing: {type: number, format: double, description: The expected share of edges that join two communities.}
        d:
          description: |
            A list of one number a node, or `{"power_law": 2.5}`. A power law is cut off where a probability would
            pass 1. A list that passes 1 is refused.
          oneOf:
            - {type: array, items: {type: number, format: double, minimum: 0}}
            - $ref: "#/components/schemas/PowerLaw"
        seed: {type: integer, format: uint64, description: The job's by default.}
    PowerLaw:
      type: object
      required: [power_law]
      properties:
        power_law: {type: number, format: double, description: The exponent.}
    ModelQuestion:
      type: object
      required: [model]
      properties:
        model: {$ref: "#/components/schemas/Model"}
        tau: {type: number, format: double}
        delta: {type: number, format: double}
        seed: {type: integer, format: uint64}
    ModelSummary:
      type: object
      description: A model with every parameter worked out.
      required: [nodes, communities, p, q, expected_edges, mean_degree, mixing, seed]
      properties:
        nodes: {type: integer}
        communities: {type: integer}
        p: {type: number, format: double}
        q: {type: number, format: double}
        expected_edges: {type: number, format: double}
        mean_degree: {type: number, format: double}
        mixing: {type: number, format: double}
        cutoff: {$ref: "#/components/schemas/Cutoff"}
        seed: {type: integer, format: uint64}
    Cutoff:
      type: object
      description: Where a power law stops, so that no probability passes 1.
      required: [d, nodes]
      properties:
        d: {type: number, format: double, description: "The largest d."}
        nodes: {type: integer, description: How many nodes were lowered to it.}
    Analysis:
      type: object
      description: |
        `lecture` is the bound of Spielman's "Spectral Partitioning in the Planted Partition Model". The lemmas and
        theorems are those of Chaudhuri, Chung and Tsiatas.
      required: [model, tau, delta, edges, degrees, adjacency, normalized, detectability, lecture, lemma_4, lemma_6, theorem_2, theorem_3, theorem_9, notes]
      properties:
        model: {$ref: "#/components/schemas/ModelSummary"}
        tau: {type: number, format: double}
        delta: {type: number, format: double}
        edges: {$ref: "#/components/schemas/ExpectedEdges"}
        degrees: {$ref: "#/components/schemas/ExpectedDegrees"}
        adjacency: {$ref: "#/components/schemas/Spectrum"}
        normalized: {$ref: "#/components/schemas/Spectrum"}
        detectability: {$ref: "#/components/schemas/Detectability"}
        lecture: {$ref: "#/components/schemas/Claim"}
        lemma_4: {$ref: "#/components/schemas/Claim"}
        lemma_6: {$ref: "#/components/schemas/Claim"}
        theorem_2: {$ref: "#/components/schemas/Claim"}
        theorem_3: {$ref: "#/components/schemas/Claim"}
        theorem_9: {$ref: "#/components/schemas/Claim"}
        notes: {type: array, items: {type: string}}
    ExpectedEdges:
      type: object
      required: [total, inside, between]
      properties:
        total: {type: number, format: double}
        inside: {type: number, format: double}
        between: {type: number, format: double}
    ExpectedDegrees:
      type: object
      required: [min, mean, max]
      properties:
        min: {type: number, format: double}
        mean: {type: number, format: double}
        max: {type: number, format: double}
    Spectrum:
      type: object
      description: Of an expected matrix.
      required: [eigenvalues, gap]
      properties:
        eigenvalues: {type: array, items: {type: number, format: double}, description: "Descending. With very many communities, only the first."}
        gap: {type: number, format: double, description: "The distance from 0 of the nearest of the communities' eigenvalues."}
    Detectability:
      type: object
      description: The Kesten-Stigum criterion for large sparse graphs.
      required: [ratio, detectable]
      properties:
        ratio: {type: number, format: double, description: "λ₂²/λ₁ of the expected adjacency matrix."}
        detectable: {type: boolean, description: "The ratio is above 1, where fast methods can beat a guess."}
    Claim:
      type: object
      description: A lemma or theorem, applied to the model. Its figures are given even where it does not apply.
      required: [statement, status, assumptions, conditions]
      properties:
        statement: {type: string}
        status: {$ref: "#/components/schemas/Verdict"}
        assumptions: {type: array, items: {$ref: "#/components/schemas/Condition"}}
        conditions: {type: array, items: {$ref: "#/components/schemas/Condition"}}
        bounds:
          type: object
          description: The figures that it concludes with, where they are finite.
          additionalProperties: {type: number, format: double}
    Condition:
      type: object
      description: Two sides, for the community or pair that comes off worst. A side is null where it has no finite value.
      required: [statement, left, relation, right, status]
      properties:
        statement: {type: string}
        left: {type: number, format: double, nullable: true}
        relation: {type: string, example: ">="}
        right: {type: number, format: double, nullable: true}
        unknown_factor: {type: boolean, description: The right side is still to be multiplied by a constant that the text does not give.}
        status: {$ref: "#/components/schemas/Verdict"}
    Verdict:
      type: string
      description: "`unknown` rests on a constant that the text does not give."
      enum: [holds, fails, unknown]

    Job:
      type: object
      required: [id, status]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        name: {type: string}
        version: {type: string, description: The version of the service that ran it.}
        progress: {$ref: "#/components/schemas/Progress"}
        graph: {$ref: "#/components/schemas/Graph"}
        options: {$ref: "#/components/schemas/Options"}
        result: {$ref: "#/components/schemas/Result"}
        error: {$ref: "#/components/schemas/Problem"}
        timings:
          type: object
          description: Seconds by stage, on the clock. `read` covers the upload and the building of the graph, and the rest follow `created_at`.
          additionalProperties: {type: number, format: double}
        created_at: {type: string, format: date-time}
        started_at: {type: string, format: date-time}
        finished_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time, description: "Absent on the latest success of a name, which stays until another follows."}
    JobPage:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        next_cursor: {type: string, description: Absent on the last page.}
    Progress:
      type: object
      required: [stage, fraction]
      properties:
        stage: {type: string, example: refine}
        fraction: {type: number, format: double, minimum: 0, maximum: 1, description: Of the whole job. It never goes down.}
    Options:
      type: object
      description: The options as they apply, with their defaults.
      required: [method, seed]
      properties:
        k: {type: integer}
        method: {$ref: "#/components/schemas/Method"}
        resolution: {type: number, format: double}
        max_size: {type: integer, minimum: 1}
        levels: {type: boolean}
        overlap: {type: boolean}
        weighting: {$ref: "#/components/schemas/Weighting"}
        matrix: {$ref: "#/components/schemas/Matrix"}
        tau: {type: number, format: double}
        refine: {type: boolean}
        delta: {type: number, format: double}
        radius: {$ref: "#/components/schemas/Radius"}
        min_degree: {type: number, format: double}
        embedding: {type: boolean}
        seed: {type: integer, format: uint64}
        previous: {type: string, description: The id of the job that it started from.}
    Result:
      type: object
      required: [k, sizes, unassigned, components, modularity, tau, converged, notes]
      properties:
        k: {type: integer}
        sizes: {type: array, items: {type: integer}, description: "Of the first 1,000 communities, ascending by number."}
        level: {type: integer, description: "With `levels=true`, the level that `community` is."}
        levels: {type: array, items: {type: integer}, description: "With `levels=true`, the number of communities on each level, from the coarsest."}
        overlapping: {type: integer, description: "With `overlap=true`, the nodes that have several memberships."}
        unassigned: {type: integer, description: Nodes with community -1.}
        components: {type: integer, description: Connected components. A node without edges is one.}
        modularity: {type: number, format: double}
        tau: {type: number, format: double}
        converged: {type: boolean, description: The labels settled.}
        eigenvalues: {type: array, items: {type: number, format: double}}
        residuals: {type: array, items: {type: number, format: double}, description: ‖Av − λv‖ for each eigenvalue.}
        weighting: {type: string, description: "What was done to the weights: `none`, `raw`, `tempered`, `log` or `distance`."}
        faint: {type: boolean, description: "Each label is the node's likeliest community, so a community need not be connected."}
        flows:
          type: array
          items: {type: array, items: {type: number, format: double}}
          description: With `directed=true`, the weight of the arcs from each community (row) to each (column). It holds the first 64, in the order of `sizes`.
        starts: {type: array, items: {type: string}, description: "The kinds of start that ran on the largest component, in order."}
        choice: {$ref: "#/components/schemas/Choice"}
        split: {$ref: "#/components/schemas/SplitReport"}
        changes: {$ref: "#/components/schemas/Changes"}
        recovery: {$ref: "#/components/schemas/Recovery"}
        notes: {type: array, items: {type: string}}
    Choice:
      type: object
      description: The evidence for a k that the service chose, from the largest component.
      required: [rule, saved_nats]
      properties:
        rule: {type: string, description: "What decided: `spectrum`, `description-length`, `linkage` (groups more linked than by chance were joined), `modularity` (it is higher than in rewired copies of the graph), `previous` (the earlier communities still fit), or `shape` (too small or too near a tree for a test)."}
        signals:
          type: array
          nullable: true
          description: Up to the first 16 eigenvalues that stand above noise, in units of the largest that noise would give. They are lower bounds, and may be those of the dense core.
          items: {type: number, format: double}
        saved_nats: {type: number, format: double, description: How much the communities shorten the graph's description.}
    SplitReport:
      type: object
      description: How the grouping step of `method=split` went.
      required: [groups, radii_overlap, ambiguous, sat_out]
      properties:
        groups: {type: array, items: {type: integer}, description: How many the radii made in each of the two halves. It need not be k.}
        radii_overlap: {type: boolean, description: The radii were too wide to tell k groups apart.}
        ambiguous: {type: integer, description: Nodes in reach of several groups.}
        sat_out: {type: integer, description: Nodes that were not grouped.}
    Changes:
      type: object
      description: |
        The differences from the `previous` job. Every community number in use before is kept or gone, and every one
        in use now is kept or born. `split` and `merged` say why, where that is clear.
      required: [kept, born, gone, split, merged, compared, moved, truncated]
      properties:
        kept: {type: array, items: {type: integer}}
        born: {type: array, items: {type: integer}}
        gone: {type: array, items: {type: integer}}
        split: {type: array, items: {$ref: "#/components/schemas/Division"}}
        merged: {type: array, items: {$ref: "#/components/schemas/Merger"}}
        compared: {type: integer, description: Nodes that have a community in both results.}
        moved: {type: integer, description: Those of them whose number changed.}
        truncated: {type: boolean, description: "Some list stops at 1,000 numbers."}
    Division:
      type: object
      required: [from, into]
      properties:
        from: {type: integer}
        into: {type: array, items: {type: integer}}
    Merger:
      type: object
      required: [from, into]
      properties:
        from: {type: array, items: {type: integer}}
        into: {type: integer}
    Recovery:
      type: object
      description: The agreement with a generated graph's planted labels.
      required: [ari, nmi, misclassified]
      properties:
        ari: {type: number, format: double}
        nmi: {type: number, format: double}
        misclassified: {type: integer, description: Wrong nodes after the best matching of communities. -1 is wrong.}

    Graph:
      type: object
      required: [nodes, edges, weighted, total_weight, self_loops, merged_rows, comment_lines, notes]
      properties:
        id: {type: string, description: Only a stored graph has one.}
        title: {type: string, description: As it was given when the graph was stored.}
        nodes: {type: integer}
        edges: {type: integer, format: int64}
        weighted: {type: boolean}
        total_weight: {type: number, format: double}
        self_loops: {type: integer, format: int64, description: Rows that join a node to itself. They are ignored.}
        merged_rows: {type: integer, format: int64, description: "Rows that repeat an edge, in either direction."}
        comment_lines: {type: integer, format: int64}
        dimensions: {type: integer, description: "The length of the vectors, if the input was vectors. Their `edges` are 0 until a job has found them."}
        recall: {type: number, format: double, description: "The share of the vectors' true nearest neighbours that the search found, measured on a sample."}
        read_as: {$ref: "#/components/schemas/ReadAs"}
        model: {$ref: "#/components/schemas/ModelSummary"}
        notes: {type: array, items: {type: string}}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
    ReadAs:
      type: object
      description: What was decided about the input, under the names of the options that override it.
      properties:
        input: {type: string}
        header: {type: boolean}
        delimiter: {type: string}
        comment: {type: string}
        source: {type: string}
        target: {type: string}
        weight: {type: string}
        repeats: {type: string}
        negative: {type: string}
        directed: {type: boolean}
        bipartite: {type: boolean}
        sheet: {type: string}
        id: {type: string}
        neighbors: {type: integer}
        metric: {type: string}
        source_prefix: {type: string}
        target_prefix: {type: string}
        charset: {type: string}
        compression: {type: string, description: "`gzip`, `zstd`, `bzip2` or `zip`."}
    GraphPage:
      type: object
      required: [graphs]
      properties:
        graphs: {type: array, items: {$ref: "#/components/schemas/Graph"}}
        next_cursor: {type: string, description: Absent on the last page.}
    Estimate:
      type: object
      required: [memory_bytes, graph_bytes, working_bytes, result_bytes, fits]
      properties:
        memory_bytes: {type: integer, format: int64, description: All that the job needs at its peak.}
        graph_bytes: {type: integer, format: int64}
        working_bytes: {type: integer, format: int64}
        result_bytes: {type: integer, format: int64, description: What stays in the store.}
        limit_bytes: {type: integer, format: int64, description: The most that a job can have. Absent while no worker is known.}
        fits: {type: boolean}

    Label:
      type: object
      required: [node, community]
      properties:
        node: {type: string}
        community: {type: integer, minimum: -1, description: "From 0, largest first unless `previous` fixes the numbers. -1 is none."}
        confidence: {type: number, format: double, minimum: 0, maximum: 1, description: The probability that the community is right. It needs `refine`.}
        label: {type: string, description: "The node's display name, where the file gave one."}
        previous: {type: integer, description: "With `moved=true`, its community in the previous run."}
        memberships:
          type: array
          items: {$ref: "#/components/schemas/Membership"}
          description: With `overlap=true`, its own community and each that it is linked to far more than by chance, largest share first. CSV writes `3:0.6 7:0.4`.
        side: {type: string, enum: [left, right], description: "With `bipartite=true`: left for a source, and right for a target."}
        level_0: {type: integer, description: "With `levels=true`, the node's community on the coarsest level. Each further level divides the one before."}
        level_1: {type: integer}
        level_2: {type: integer}
        level_3: {type: integer}
        level_4: {type: integer}
        level_5: {type: integer}
        level_6: {type: integer}
        level_7: {type: integer}
        level_8: {type: integer}
        level_9: {type: integer}
        level_10: {type: integer}
        level_11: {type: integer}
    LabelList:
      type: object
      properties:
        job: {$ref: "#/components/schemas/Job"}
        labels: {type: array, items: {$ref: "#/components/schemas/Label"}, description: Absent with `labels=false`.}
        missing: {type: array, items: {type: string}}
        next_cursor: {type: string}
    NodeList:
      type: object
      required: [nodes]
      properties:
        nodes: {type: array, items: {type: string}, description: Numbers are taken as their text.}
        community: {type: integer, minimum: -1}
        level: {type: integer, minimum: 0}
        min_confidence: {type: number, format: double, minimum: 0, maximum: 1}
        format: {$ref: "#/components/schemas/RowFormat"}
        escape: {type: boolean}
    Point:
      type: object
      required: [node, coordinates]
      properties:
        node: {type: string}
        coordinates: {type: array, items: {type: number, format: float}}
    Projection:
      type: object
      required: [points]
      properties:
        points: {type: array, items: {$ref: "#/components/schemas/Point"}}
    PointList:
      type: object
      required: [job, dimensions, embedding]
      properties:
        job: {$ref: "#/components/schemas/Job"}
        dimensions: {type: integer}
        eigenvalues: {type: array, items: {type: number, format: double}}
        residuals: {type: array, items: {type: number, format: double}}
        embedding: {type: array, items: {$ref: "#/components/schemas/Point"}}
        missing: {type: array, items: {type: string}}
        next_cursor: {type: string}
    Community:
      type: object
      required: [community, size, volume, inner_weight, cut_weight, conductance, central, members_hash]
      properties:
        community: {type: integer}
        size: {type: integer}
        volume: {type: number, format: double, description: The sum of its nodes' weighted degrees.}
        inner_weight: {type: number, format: double}
        cut_weight: {type: number, format: double}
        conductance: {type: number, format: double}
        mean_confidence: {type: number, format: double}
        central: {type: array, items: {type: string}, description: "Up to five nodes, those with the most weight inside it first."}
        left_size: {type: integer, description: "With `bipartite=true`, its nodes among the sources."}
        left_central: {type: array, items: {type: string}, description: "As `central`, among the sources."}
        left_central_labels: {type: array, items: {type: string}, description: "The display names of `left_central`."}
        right_size: {type: integer, description: "With `bipartite=true`, its nodes among the targets."}
        right_central: {type: array, items: {type: string}, description: "As `central`, among the targets."}
        right_central_labels: {type: array, items: {type: string}, description: "The display names of `right_central`."}
        central_labels: {type: array, items: {type: string}, description: "The display names of `central`, where the file gave any."}
        members_hash: {type: string, description: "32 hexadecimal digits that depend only on the members' ids, and so can be compared between jobs."}
        parent: {type: integer, description: "With levels, the community that holds it on the level above. -1 on level 0."}
        children: {type: array, items: {type: integer}, description: "With levels, its communities on the next level: itself if it is not divided, and none on the last."}
    CommunityList:
      type: object
      required: [job, communities]
      properties:
        job: {$ref: "#/components/schemas/Job"}
        communities: {type: array, items: {$ref: "#/components/schemas/Community"}}
        next_cursor: {type: string}
    ChangeStatus:
      type: string
      description: |
        `unchanged` has exactly the same members. `born` and `gone` are numbers that only one of the runs uses. Of the
        others, `split` gave several communities most of their nodes, `merged` took most of the nodes of several, and the rest are `changed`.
      enum: [unchanged, changed, born, gone, split, merged]
    Change:
      type: object
      required: [community, status, size, joined, left, from, into]
      properties:
        community: {type: integer}
        status: {$ref: "#/components/schemas/ChangeStatus"}
        size: {type: integer, description: Its nodes now.}
        joined: {type: integer, description: "Members that it did not have, new nodes included."}
        left: {type: integer, description: "Members that it has lost, those that left the graph included."}
        from: {type: integer, description: "The earlier community that gave it most of its nodes, or -1."}
        into: {type: integer, description: "The community that now has most of its earlier nodes that are still in the graph, or -1."}
    ChangeList:
      type: object
      required: [job, changes]
      properties:
        job: {$ref: "#/components/schemas/Job"}
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        next_cursor: {type: string}
    Explanation:
      type: object
      description: Weights are in the graph's own unit, and ignore direction. With `weighting=distance`, the communities with most edges and the nearest neighbours come first.
      required: [job, node, community, degree, weight, communities, neighbors]
      properties:
        job: {$ref: "#/components/schemas/Job"}
        node: {type: string}
        label: {type: string}
        community: {type: integer}
        confidence: {type: number, format: double}
        degree: {type: integer, description: Its number of neighbours.}
        weight: {type: number, format: double, description: Of all its edges.}
        communities: {type: array, items: {$ref: "#/components/schemas/Tie"}, description: Heaviest first.}
        runner_up: {type: integer, description: The first of those beside its own. Absent if there is none.}
        neighbors: {type: array, items: {$ref: "#/components/schemas/Neighbor"}, description: Heaviest first.}
    Tie:
      type: object
      description: A node's edges to one community.
      required: [community, edges, weight]
      properties:
        community: {type: integer}
        edges: {type: integer}
        weight: {type: number, format: double}
    Neighbor:
      type: object
      required: [node, community, weight]
      properties:
        node: {type: string}
        label: {type: string}
        community: {type: integer}
        weight: {type: number, format: double}
    Surrounding:
      type: object
      required: [size, volume, inner_weight, cut_weight, conductance, nodes]
      properties:
        size: {type: integer}
        volume: {type: number, format: double}
        inner_weight: {type: number, format: double}
        cut_weight: {type: number, format: double}
        conductance: {type: number, format: double, description: "Near 0 for a closed group, and near 1 where there is no community."}
        nodes: {type: array, items: {type: string}, description: "The given nodes, and then the others, nearest first."}
        labels: {type: array, items: {type: string}, description: "Their display names, where the file gave any."}
    Membership:
      type: object
      required: [community, share]
      properties:
        community: {type: integer}
        share: {type: number, format: double, description: Its part of the node's weight to all its communities.}
    NewNode:
      type: object
      required: [node, neighbors]
      properties:
        node: {type: string}
        neighbors: {type: array, items: {type: string}}
        weights: {type: array, items: {type: number, format: double}, description: "One for each neighbour, in the graph's own unit."}
    Vectors:
      type: array
      description: Points, all of one length.
      items: {type: array, items: {type: number, format: float}}
    VectorIDs:
      type: array
      description: One name for each vector. Without it they are numbered from 0.
      items: {type: string}
    NewNodes:
      type: object
      description: "`vectors` for a job that clustered vectors, and `nodes` for any other."
      properties:
        vectors: {$ref: "#/components/schemas/Vectors"}
        ids: {$ref: "#/components/schemas/VectorIDs"}
        nodes: {type: array, items: {$ref: "#/components/schemas/NewNode"}}
    Score:
      type: object
      required: [ari, nmi, ami, misclassified, nodes, unknown]
      properties:
        ari: {type: number, format: double}
        nmi: {type: number, format: double}
        ami: {type: number, format: double}
        misclassified: {type: integer}
        nodes: {type: integer, description: The nodes compared.}
        unknown: {type: integer, format: int64, description: Rows that name no node of the graph.}
        column: {type: string, description: The column that was read as your labels.}

    Health:
      type: object
      required: [status, version]
      properties:
        status: {type: string, example: ok}
        version: {type: string}
    Problem:
      type: object
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code:
          type: string
          description: |
            Stable, for programs to act on.

            | status | codes |
            |---|---|
            | 400 | `invalid_query`, `unknown_option`, `invalid_option`, `conflicting_options`, `invalid_request`, `invalid_model`, `invalid_input`, `invalid_weight`, `invalid_text`, `ambiguous_input`, `unsupported_format`, `empty_graph`, `incomplete_body` |
            | 401, 403 | `unauthorized`, `cross_origin`, `foreign_host`, `operators_only` |
            | 404 to 408 | `no_route`, `not_found`, `method_not_allowed`, `not_acceptable`, `upload_stalled` |
            | 409 | `not_succeeded`, `graph_gone`, `canceled` |
            | 413, 415 | `too_large`, `unsupported_encoding` |
            | 422 | `unfit`, `no_truth`, `no_embedding`, `idempotency_key_reused` |
            | 429, 507 | `queue_full`, `memory_busy`, `store_full` |
            | 500 | `internal`, `crashed`, `storage`, `corrupt_data` |
            | 503 | `shutting_down`, `store_unavailable` |
        detail: {type: string, description: The cause and the way out.}
        line: {type: integer, format: int64, description: "The input's physical line, from 1."}
        row: {type: integer, format: int64, description: "The row of a Parquet file or a worksheet, from 1."}
        fixes:
          type: array
          description: Sets of options. Add any one set to the request, as it is, to settle the problem.
          items: {type: object, additionalProperties: {type: string}}
          example: [{input: matrix}, {source: "1", target: "2"}]
