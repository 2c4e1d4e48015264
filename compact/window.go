package compact

func (j *job) slideWindow() {}
