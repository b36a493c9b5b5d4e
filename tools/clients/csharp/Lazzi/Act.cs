namespace Lazzi
{
    /// <summary>
    /// Something for the game to perform. End it with one of its four methods, in any later frame.
    /// Only the first of those calls counts.
    /// </summary>
    public sealed class Act
    {
        private readonly Game game;
        private readonly Value order;

        internal Act(Game game, Value order)
        {
            this.game = game;
            this.order = order;
            Id = order["id"].Integer;
            Actor = order["actor"].Text;
            Name = order["name"].Text;
            Route = order["route"];
        }

        /// <summary>Never used for another act of the run.</summary>
        public long Id { get; }

        /// <summary>The performer, or null for an action that has none.</summary>
        public string Actor { get; }

        /// <summary>The action.</summary>
        public string Name { get; }

        /// <summary>Its arguments, the performer first.</summary>
        public Value Args => order["args"];

        /// <summary>How long the story says that it takes. The game may take any time.</summary>
        public double Seconds => order["ms"].Number / 1000;

        /// <summary>What a walk goes to, or null.</summary>
        public string To => order["to"].Text;

        /// <summary>A walk's <c>door</c> and <c>place</c> for each door on the way.</summary>
        public Value Route { get; internal set; }

        /// <summary>Whether the game has been asked to stop it.</summary>
        public bool IsCancelRequested { get; internal set; }

        /// <summary>Whether it has been ended.</summary>
        public bool IsOver { get; internal set; }

        /// <summary>It worked, so its effects apply.</summary>
        public void Succeed() => game.End(this, "succeeded", null);

        /// <summary>It did not work.</summary>
        public void Fail(string reason = null) => game.End(this, "failed", reason);

        /// <summary>It stopped early.</summary>
        public void Cancel() => game.End(this, "cancelled", null);

        /// <summary>It was played through, and the story decides whether it worked.</summary>
        public void Finish() => game.End(this, "done", null);
    }
}
